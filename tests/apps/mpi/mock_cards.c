/* Mock cards for milu-mpi, put in place by the linker's --wrap. MOCK_CARDS has a letter for each
 * card that the process sees. Work for a card is done on the CPU. The file `log` gets these lines:
 *
 *     driver             the driver was loaded
 *     stress CARD MIB    a stress test was given so much of the card's 1000 MiB
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "apps/stress/worker.h"
#include "base/card.h"
#include "sum/sum.h"

// NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names
__typeof__(card_count) __wrap_card_count;
__typeof__(card_describe) __wrap_card_describe;
__typeof__(card_identify) __wrap_card_identify;
__typeof__(card_open) __wrap_card_open;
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

milu_status __wrap_card_count(struct context *context, int *count) {
    log_line("driver");
    *count = (int)strlen(visible());
    return *count ? MILU_OK : context_fail(context, MILU_DEVICE, "there is no mock card");
}

milu_status __wrap_card_describe(struct context *context, struct card *card, int index) {
    (void)context;
    *card = (struct card){.index = index,
                          .major = 9,
                          .multiprocessors = 132,
                          .multiprocessor_threads = 2048,
                          .double_ratio = 2,
                          .free_bytes = UINT64_C(1000) << 20};
    return MILU_OK;
}

milu_status __wrap_card_open(struct context *context, struct card *card, int index) {
    return __wrap_card_describe(context, card, index);
}

milu_status __wrap_card_identify(struct context *context, struct card_uuid *uuid, int index) {
    (void)context;
    *uuid = (struct card_uuid){.bytes[15] = (unsigned char)visible()[index]};
    return MILU_OK;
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
