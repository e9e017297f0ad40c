/* Where a teaching kernel runs: arrays on the CPU or on one card, and a clock on each stage. */
#ifndef MILU_APPS_LAB_KERNEL_STAGE_H
#define MILU_APPS_LAB_KERNEL_STAGE_H

#include "apps/lab/kernel/element.h"
#include "base/card.h"
#include "sum/sum.h"

enum { STAGE_ARRAYS_MAX = 3 };

/* On the CPU the two are the same memory, and nothing is copied. */
struct array {
    double *host, *device;
    uint64_t count;
};

struct stage {
    struct context *context;
    enum kernel_id kernel;
    bool on_card;
    const void *card_kernel;
    struct card card;
    struct array arrays[STAGE_ARRAYS_MAX];
    struct sum_seconds seconds;
    double bytes_in, bytes_out;
    bool reports; /* whether stage_run reports its progress */
};

/* The CPU's version of a kernel. */
typedef void stage_loop(const struct kernel_arguments *arguments, int threads);

/* On the context's device, where DEVICE_AUTO means the CPU. Needs stage_clear even if it fails. */
milu_status stage_init(struct context *context, struct stage *stage, enum kernel_id kernel);

/* Makes stage->arrays, of these many doubles each, filled with zeros on the host. */
milu_status stage_allocate(struct stage *stage, uint64_t count0, uint64_t count1, uint64_t count2);

milu_status stage_copy_in(struct stage *stage, const struct array *array);
milu_status stage_copy_out(struct stage *stage, const struct array *array);

/* Runs the kernel over all elements, in pieces that are short enough to interrupt. An element costs
 * `cost` times a simple one. */
milu_status stage_run(struct stage *stage, stage_loop *loop, struct kernel_arguments arguments,
                      uint64_t cost);

void stage_clear(struct stage *stage);

#endif
