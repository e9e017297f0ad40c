/* The main function of the benchmarks that use only the public interface. */
#ifndef MILU_BENCH_API_BENCH_H
#define MILU_BENCH_API_BENCH_H

#include <stdio.h>

#include "milu.h"

typedef milu_status api_benchmark(milu_context *context, void *self);

/* Runs the benchmark on a context whose options are the pairs of words from argv[first_option] on.
 * Prints the cause of a failure, and returns the exit code. */
static inline int api_bench_main(api_benchmark *benchmark, void *self, int argc, char **argv,
                                 int first_option) {
    milu_context *context = milu_create();
    milu_status status = context ? MILU_OK : MILU_NO_MEMORY;
    for (int i = first_option; i < argc && status == MILU_OK; i += 2)
        status = milu_set(context, argv[i], i + 1 < argc ? argv[i + 1] : "");
    if (status == MILU_OK)
        status = benchmark(context, self);
    if (status != MILU_OK) {
        const char *cause = context ? milu_message(context) : "";
        fprintf(stderr, "%s: %s\n", argv[0], *cause ? cause : milu_status_text(status));
    }
    milu_destroy(context);
    return status != MILU_OK;
}

#endif
