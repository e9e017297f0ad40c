/* c = a^3 + b^3, element by element: three arrays cross the bus for five operations each. */
#include "apps/lab/kernel/kernel.h"

static void cubes_loop(const struct kernel_arguments *arguments, int threads) {
    const double *a = arguments->a, *b = arguments->b;
    double *c = arguments->out;
#pragma omp parallel for simd num_threads(threads)
    for (uint64_t i = arguments->first; i < arguments->last; i++)
        c[i] = a[i] * a[i] * a[i] + b[i] * b[i] * b[i];
}

/* Small enough for exact cubes, and with coprime periods. */
static uint64_t input_a(uint64_t i) {
    return i % 10007;
}

static uint64_t input_b(uint64_t i) {
    return i % 10009 + 1;
}

milu_status cubes_run(struct harness *harness, struct kernel_result *result,
                      const struct kernel_request *request) {
    uint64_t size = request->size;
    TRY(harness_allocate(harness, size, size, size));
    const struct array *a = &harness->arrays[0], *b = &harness->arrays[1], *c = &harness->arrays[2];
    for (uint64_t i = 0; i < size; i++) {
        a->host[i] = (double)input_a(i);
        b->host[i] = (double)input_b(i);
    }

    TRY(harness_copy_in(harness, a));
    TRY(harness_copy_in(harness, b));
    struct kernel_arguments arguments = {c->device, a->device, b->device, .size = size};
    TRY(harness_run(harness, cubes_loop, arguments, 1));
    TRY(harness_copy_out(harness, c));

    *result = (struct kernel_result){.ok = true,
                                     .bytes = 24.0 * (double)size,
                                     .flops = 5.0 * (double)size,
                                     .output = c->host,
                                     .rows = size,
                                     .columns = 1};
    long double sum = 0;
    for (uint64_t i = 0; i < size; i++) {
        uint64_t x = input_a(i), y = input_b(i);
        result->ok &= c->host[i] == (double)(x * x * x + y * y * y);
        sum += c->host[i];
    }
    result->value = (double)sum;
    return MILU_OK;
}
