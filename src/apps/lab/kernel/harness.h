/* Runs a teaching kernel on the CPU or on one card. It holds the arrays, and times each stage:
 * allocating, copying in, the kernel, and copying out. */
#ifndef MILU_APPS_LAB_KERNEL_HARNESS_H
#define MILU_APPS_LAB_KERNEL_HARNESS_H

#include "apps/lab/kernel/element.h"
#include "base/cuda/api.h"
#include "sum/sum.h"

enum { HARNESS_ARRAYS_MAX = 3 };

/* On the CPU the two are the same memory, and nothing is copied. */
struct array {
    double *host, *device;
    uint64_t count;
};

struct harness {
    struct context *context;
    enum kernel_id kernel;
    bool on_card;
    cuda_kernel card_kernel;
    struct card card;
    struct array arrays[HARNESS_ARRAYS_MAX];
    struct sum_seconds seconds;
    double bytes_in, bytes_out;
    bool reports; /* whether harness_run reports its progress */
};

/* The CPU's version of a kernel. */
typedef void harness_loop(const struct kernel_arguments *arguments, int threads);

/* DEVICE_AUTO means the CPU. Needs harness_clear even after a failure. */
milu_status harness_init(struct context *context, struct harness *harness, enum kernel_id kernel);

/* Makes harness->arrays, of these many doubles each, filled with zeros on the host. */
milu_status harness_allocate(struct harness *harness, uint64_t count0, uint64_t count1,
                             uint64_t count2);

milu_status harness_copy_in(struct harness *harness, const struct array *array);
milu_status harness_copy_out(struct harness *harness, const struct array *array);

/* Runs the kernel over all elements, in pieces that are short enough to interrupt. An element costs
 * `cost` times a simple one. */
milu_status harness_run(struct harness *harness, harness_loop *loop,
                        struct kernel_arguments arguments, uint64_t cost);

void harness_clear(struct harness *harness);

#endif
