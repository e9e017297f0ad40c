/* Several cards of one process as the ranks of a job, as in `--device gpu:0,1`. */
#ifndef MILU_RUN_RANKS_CARDS_H
#define MILU_RUN_RANKS_CARDS_H

#include "run/digits.h"

/* Gives the devices that a request is to be shared between, or leaves *devices with fewer than two.
 * If the context names no cards, it takes them all if the first would be too small or slower. */
void cards_choose(struct context *context, struct device_choice *devices,
                  const struct digits_request *request);

/* digits_compute, or with no `result` digits_plan, with a thread for each device. What it reports
 * of host memory and disk is for them all, and of card memory for the one that needs most. Any kind
 * but DEVICE_GPU gives each entry a CPU engine. */
milu_status cards_run(struct context *context, const struct device_choice *devices,
                      struct plan_needs *plan, struct digits_result *result,
                      const struct digits_request *request, const struct digit_sink *sink);

#endif
