/* The teaching kernels that work on arrays. Each is checked against a serial reference, and gives
 * the same bits on every device. `kernel integral` is a sum over a range: see estimate/estimate.h.
 */
#ifndef MILU_APPS_LAB_KERNEL_KERNEL_H
#define MILU_APPS_LAB_KERNEL_KERNEL_H

#include "apps/lab/kernel/harness.h"

#define KERNEL_SIZE_MAX UINT64_C(10000000000)
enum { NBODY_SIZE_MAX = 1 << 20, NBODY_STEPS_MAX = 1000000000 };

struct orbits;

struct kernel_request {
    uint64_t size;
    double ref;            /* distance */
    uint64_t steps;        /* nbody */
    struct orbits *orbits; /* nbody: where to trace them, or NULL */
};

struct kernel_result {
    bool ok;
    double value;
    double bytes, flops; /* that the kernel had to move and to do; 0 if that is not its measure */

    const double *output; /* lives as long as the harness */
    uint64_t rows, columns;

    double maximum;          /* reduce */
    double energy_drift;     /* nbody: the relative change in `value` */
    bool checked_every_step; /* nbody: otherwise only the last */
};

/* The value is the sum of pseudo-random whole numbers. */
milu_status reduce_run(struct harness *harness, struct kernel_result *result,
                       const struct kernel_request *request);

/* The value is the sum of the output, in these two. */
milu_status cubes_run(struct harness *harness, struct kernel_result *result,
                      const struct kernel_request *request);
milu_status distance_run(struct harness *harness, struct kernel_result *result,
                         const struct kernel_request *request);

/* The value is the energy at the end. */
milu_status nbody_run(struct harness *harness, struct kernel_result *result,
                      const struct kernel_request *request);

/* Whether a card that can be used would finish before the CPU, start-up included. For the other
 * kernels it never would: the CPU is done before their input has crossed the bus. */
bool nbody_prefers_card(const struct context *context, const struct kernel_request *request);

#endif
