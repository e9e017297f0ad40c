/* Plans a run on a CUDA card. A plan comes in with no capacity yet. */
#ifndef MILU_RUN_PLAN_GPU_H
#define MILU_RUN_PLAN_GPU_H

#include "run/plan/plan.h"

/* Fills `needs` even when it returns MILU_NO_MEMORY. */
milu_status plan_gpu(struct plan *plan, struct run run);

/* The same with `open` set, for a card that has so many bytes for milu. */
milu_status plan_gpu_within(struct plan *plan, struct run run, uint64_t available);

/* Whether a run of so many limbs takes the CPU longer than a card takes to start. */
bool plan_gpu_could_pay(const struct context *context, uint64_t limbs);

/* Plans the run if a card can hold it and would finish sooner than the CPU, start-up included.
 * Otherwise leaves the plan alone, and for a small run does not even load the driver. */
bool plan_gpu_pays(struct plan *plan, struct run run);

/* The request, with its series spread over the cards if the context asks for several. */
struct digits_request plan_gpu_share(struct context *context, const struct digits_request *request);

#endif
