/* The sum and the maximum of an array: much memory traffic and almost no arithmetic. The elements
 * are whole and small, so their sum is exact in any order. */
#include "apps/lab/kernel/kernel.h"

enum { VALUE_BITS = 19 };
_Static_assert(KERNEL_SIZE_MAX << VALUE_BITS < UINT64_C(1) << 53, "the sum is exact");

static void reduce_loop(const struct kernel_arguments *arguments, int threads) {
    const double *a = arguments->a;
    double sum = arguments->out[0], maximum = arguments->out[1];
#pragma omp parallel for simd num_threads(threads) reduction(+ : sum) reduction(max : maximum)
    for (uint64_t i = arguments->first; i < arguments->last; i++) {
        sum += a[i];
        maximum = a[i] > maximum ? a[i] : maximum;
    }
    arguments->out[0] = sum;
    arguments->out[1] = maximum;
}

milu_status reduce_run(struct harness *harness, struct kernel_result *result,
                       const struct kernel_request *request) {
    uint64_t size = request->size;
    TRY(harness_allocate(harness, size, 2, 0));
    const struct array *in = &harness->arrays[0], *out = &harness->arrays[1];

    /* Fibonacci hashing, and one element above all the others. */
    uint64_t sum = 0, maximum = 0;
    for (uint64_t i = 0; i < size; i++) {
        uint64_t value =
            i == 2 * size / 3 ? 1 << VALUE_BITS : (i + 1) * 0x9e3779b97f4a7c15 >> (64 - VALUE_BITS);
        in->host[i] = (double)value;
        sum += value;
        maximum = word_max(maximum, value);
    }

    TRY(harness_copy_in(harness, in));
    TRY(harness_copy_in(harness, out));
    struct kernel_arguments arguments = {.out = out->device, .a = in->device, .size = size};
    TRY(harness_run(harness, reduce_loop, arguments, 1));
    TRY(harness_copy_out(harness, out));

    *result =
        (struct kernel_result){.ok = out->host[0] == (double)sum && out->host[1] == (double)maximum,
                               .value = out->host[0],
                               .maximum = out->host[1],
                               .bytes = 8.0 * (double)size,
                               .output = out->host,
                               .rows = 2,
                               .columns = 1};
    return MILU_OK;
}
