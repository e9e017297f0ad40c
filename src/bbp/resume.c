/* The sum is exact however it is split, so a checkpoint is the sum of the first so many units. */
#include "bbp/resume.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/os/clock.h"
#include "store/checkpoint.h"

/* A stretch doubles until it takes this long, but there are always this many. */
enum { STRETCH_SECONDS = 30, STRETCHES_MIN = 16, FIRST_STRETCH_UNITS = 1 << 24 };

struct extraction {
    struct context *context;
    struct checkpoint *checkpoint;
    struct sum_job *job;
    struct accumulator sum;
    uint64_t done, stretch; /* units */

    void (*progress)(void *listener, const char *phase, double done);
    void *listener;
};

struct word_name {
    char text[MANIFEST_NAME_BYTES];
};

static struct word_name word_name(unsigned index) {
    struct word_name name;
    snprintf(name.text, sizeof name.text, "sum_%u", index);
    return name;
}

static bool widen_to(struct sum_job *job, const struct manifest *manifest) {
    struct context ignored;
    while (job->precision < manifest_get(manifest, "precision"))
        if (bbp_widen(&ignored, job) != MILU_OK)
            return false;
    return job->precision == manifest_get(manifest, "precision");
}

static bool usable(const void *planned, const struct manifest *manifest) {
    struct sum_job job = *(const struct sum_job *)planned;
    return strcmp(manifest->step, "sum") == 0 && widen_to(&job, manifest) &&
           manifest_get(manifest, "units") == job.units &&
           manifest_get(manifest, "done") <= job.units;
}

static milu_status save(struct extraction *extraction) {
    struct manifest draft = {.step = "sum"};
    manifest_add(&draft, "precision", extraction->job->precision);
    manifest_add(&draft, "units", extraction->job->units);
    manifest_add(&draft, "done", extraction->done);
    for (unsigned i = 0; i < ACCUMULATOR_WORDS; i++)
        if (extraction->sum.word[i])
            manifest_add(&draft, word_name(i).text, extraction->sum.word[i]);
    return checkpoint_commit(extraction->checkpoint, &draft, NULL);
}

static void report(void *self, const char *phase, double share) {
    const struct extraction *extraction = self;
    double done = (double)extraction->done + share * (double)extraction->stretch;
    if (extraction->progress)
        extraction->progress(extraction->listener, phase, done / (double)extraction->job->units);
}

static milu_status add_the_rest(struct extraction *extraction) {
    const struct sum_job *job = extraction->job;
    for (uint64_t wanted = FIRST_STRETCH_UNITS; extraction->done < job->units;) {
        wanted = word_min(wanted, ceil_div(job->units, STRETCHES_MIN));
        extraction->stretch = word_min(wanted, job->units - extraction->done);
        double started = clock_seconds();
        TRY(sum_range(extraction->context, &extraction->sum, job, extraction->done,
                      extraction->done + extraction->stretch));
        extraction->done += extraction->stretch;
        wanted *= clock_seconds() - started < STRETCH_SECONDS ? 2 : 1;
        TRY(save(extraction));
    }
    return MILU_OK;
}

static milu_status prove(struct extraction *extraction, char *hex) {
    const struct manifest *manifest = checkpoint_latest(extraction->checkpoint);
    if (manifest) {
        widen_to(extraction->job, manifest);
        extraction->done = manifest_get(manifest, "done");
        for (unsigned i = 0; i < ACCUMULATOR_WORDS; i++)
            extraction->sum.word[i] = manifest_get(manifest, word_name(i).text);
    }
    for (;;) {
        TRY(add_the_rest(extraction));
        if (bbp_finish(hex, &extraction->sum, extraction->job))
            return MILU_OK;
        TRY(bbp_widen(extraction->context, extraction->job));
        extraction->sum = (struct accumulator){0};
        extraction->done = 0;
    }
}

milu_status extract_prove(struct context *context, char *hex, struct sum_job *job,
                          struct extract_scratch *scratch) {
    struct checkpoint_job named = {
        .usable = usable, .self = job, .notice = scratch->notice, .listener = scratch->listener};
    snprintf(named.name, sizeof named.name, "at %" PRIu64 " count %u", job->bit / 4 + 1,
             job->digits);
    struct extraction extraction = {.context = context,
                                    .job = job,
                                    .progress = context->progress,
                                    .listener = context->listener};
    struct store *store;
    TRY(store_open(&store, &(struct store_setup){.context = context,
                                                 .path = scratch->path,
                                                 .lane_bytes = store_lane_bytes(0)}));
    milu_status status =
        checkpoint_open(&extraction.checkpoint, &scratch->damaged_checkpoints, store, &named);
    if (status == MILU_OK) {
        scratch->resumed = checkpoint_latest(extraction.checkpoint) != NULL;
        context->progress = report;
        context->listener = &extraction;
        status = prove(&extraction, hex);
        context->progress = extraction.progress;
        context->listener = extraction.listener;
    }
    if (status == MILU_OK && scratch->finished) {
        *scratch->finished = extraction.checkpoint;
        return MILU_OK;
    }
    if (status == MILU_OK || status == MILU_WRONG)
        checkpoint_discard(extraction.checkpoint);
    checkpoint_close(extraction.checkpoint);
    store_close(store);
    return status;
}
