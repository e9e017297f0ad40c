/* Times the BBP extraction that checks a run's last bits, on the first card and with its set-up, in
 * doubles and in integers: bench_window BIT... A run of N decimal digits extracts at about bit 3.32
 * N. */
#include <inttypes.h>
#include <stdio.h>

#include "base/card.h"
#include "base/count.h"
#include "base/os/clock.h"
#include "bbp/bbp.h"

static milu_status time_bit(struct context *context, const char *text) {
    uint64_t bit;
    struct sum_job job;
    TRY(count_parse(context, &bit, text));
    TRY(bbp_window_plan(context, &job, bit));
    for (int round = 0; round < 4; round++) {
        struct accumulator sum = {0};
        struct sum_seconds seconds;
        job.integers = round == 3;
        double started = clock_seconds();
        TRY(sum_range_timed(context, &sum, &seconds, &job, 0, job.units));
        printf("bit %-8s %-8s %9.2f ms, of which kernel %9.2f ms  %016" PRIx64 "\n", text,
               job.integers ? "integers" : "default", 1e3 * (clock_seconds() - started),
               1e3 * seconds.kernel, sum.word[ACCUMULATOR_WORDS - 1]);
    }
    return MILU_OK;
}

int main(int argc, char **argv) {
    struct context context;
    struct card card;
    context_init(&context);
    context.device = (struct device_choice){.kind = DEVICE_GPU, .workers = 1};
    milu_status status = argc > 1 ? card_open(&context, &card, 0)
                                  : context_fail(&context, MILU_INVALID, "give one or more bits");
    for (int i = 1; i < argc && status == MILU_OK; i++)
        status = time_bit(&context, argv[i]);
    if (status != MILU_OK)
        fprintf(stderr, "bench_window: %s\n", context.message);
    return status != MILU_OK;
}
