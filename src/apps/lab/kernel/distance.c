/* The distance from each of N evenly spaced points of [0, 1] to one reference point. */
#include "apps/lab/kernel/kernel.h"

static void distance_loop(const struct kernel_arguments *arguments, int threads) {
    const double *points = arguments->a, ref = arguments->ref;
    double *distances = arguments->out;
#pragma omp parallel for simd num_threads(threads)
    for (uint64_t i = arguments->first; i < arguments->last; i++)
        distances[i] = fabs(points[i] - ref);
}

milu_status distance_run(struct harness *harness, struct kernel_result *result,
                         const struct kernel_request *request) {
    uint64_t size = request->size;
    double ref = request->ref;
    TRY(harness_allocate(harness, size, size, 0));
    const struct array *in = &harness->arrays[0], *out = &harness->arrays[1];
    for (uint64_t i = 1; i < size; i++)
        in->host[i] = (double)i / (double)(size - 1);

    TRY(harness_copy_in(harness, in));
    struct kernel_arguments arguments = {out->device, in->device, .size = size, .ref = ref};
    TRY(harness_run(harness, distance_loop, arguments, 1));
    TRY(harness_copy_out(harness, out));

    *result = (struct kernel_result){
        .ok = true, .bytes = 16.0 * (double)size, .output = out->host, .rows = size, .columns = 1};
    long double sum = 0;
    for (uint64_t i = 0; i < size; i++) {
        double x = in->host[i];
        result->ok &= out->host[i] == (x < ref ? ref - x : x - ref);
        sum += out->host[i];
    }
    result->value = (double)sum;
    return MILU_OK;
}
