/* Mock cards for milu-mpi. MOCK_CARDS has a letter for each card that the process sees. The
 * linker's --wrap moves the work for a card to the CPU. The file `log` gets these lines:
 *
 *     driver             the driver was loaded
 *     stress CARD MIB    a stress test was given so much of the card's 1000 MiB
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "apps/stress/worker.h"
#include "sum/sum.h"
#include "support/mock_cuda.h"

// NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names
__typeof__(load_plan) __wrap_load_plan, __real_load_plan;
__typeof__(sum_range_timed) __wrap_sum_range_timed, __real_sum_range_timed;

static const char *visible(void) {
    const char *letters = getenv("MOCK_CARDS");
    return letters ? letters : "";
}

static void log_line(const char *line) {
    FILE *file = fopen("log", "a");
    if (!file || fprintf(file, "%s\n", line) < 0 || fclose(file) != 0)
        abort();
}

static cuda_error count(int *cards) {
    log_line("driver");
    *cards = (int)strlen(visible());
    return CUDA_OK;
}

static cuda_error identify(struct card_uuid *uuid, int index) {
    *uuid = (struct card_uuid){.bytes[15] = (unsigned char)visible()[index]};
    return CUDA_OK;
}

__attribute__((constructor)) static void install(void) {
    mock_cuda_install();
    mock_cuda.api.count = count;
    mock_cuda.api.identify = identify;
}

milu_status __wrap_load_plan(struct context *context, struct load *load, double seconds,
                             uint64_t bytes) {
    if (context->device.kind == DEVICE_GPU) {
        char line[32];
        snprintf(line, sizeof line, "stress %c %d", visible()[context->device.index[0]],
                 (int)(bytes >> 20));
        log_line(line);
        context->device.kind = DEVICE_CPU;
    }
    return __real_load_plan(context, load, seconds, word_min(bytes, 32 << 20));
}

milu_status __wrap_sum_range_timed(struct context *context, struct accumulator *sum,
                                   struct sum_seconds *seconds, const struct sum_job *job,
                                   uint64_t first, uint64_t last) {
    enum device_kind kind = context->device.kind;
    context->device.kind = DEVICE_CPU;
    milu_status status = __real_sum_range_timed(context, sum, seconds, job, first, last);
    context->device.kind = kind;
    return status;
}
// NOLINTEND(bugprone-reserved-identifier)
