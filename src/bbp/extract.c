#include "bbp/extract.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/os/clock.h"
#include "store/checkpoint.h"
#include "store/scratch.h"

/* A batch is the work between two checkpoints. It doubles until it takes BATCH_SECONDS, but a job
 * always has at least BATCHES_MIN. */
enum { BATCH_SECONDS = 30, BATCHES_MIN = 16, FIRST_BATCH_UNITS = 1 << 24 };

struct state {
    struct context *context;
    struct bbp_extraction *extraction;
    struct checkpoint *checkpoint; /* NULL without a scratch folder */
    struct bbp_prefix prefix;
    uint64_t batch; /* units of the one under way */

    /* The callback that `report` replaces, and still calls. */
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

static milu_status save(struct checkpoint *checkpoint, const struct bbp_prefix *prefix) {
    struct manifest draft = {.step = "sum"};
    manifest_add(&draft, "precision", prefix->job.precision);
    manifest_add(&draft, "units", prefix->job.units);
    manifest_add(&draft, "done", prefix->done);
    for (unsigned i = 0; i < ACCUMULATOR_WORDS; i++)
        if (prefix->sum.word[i])
            manifest_add(&draft, word_name(i).text, prefix->sum.word[i]);
    return checkpoint_commit(checkpoint, &draft, NULL);
}

/* The prefix comes with the planned job. False if the manifest does not fit that. */
static bool load(struct bbp_prefix *prefix, const struct manifest *manifest) {
    struct context ignored;
    if (bbp_widen_to(&ignored, &prefix->job, manifest_get(manifest, "precision")) != MILU_OK)
        return false;
    prefix->done = manifest_get(manifest, "done");
    for (unsigned i = 0; i < ACCUMULATOR_WORDS; i++)
        prefix->sum.word[i] = manifest_get(manifest, word_name(i).text);
    return strcmp(manifest->step, "sum") == 0 &&
           manifest_get(manifest, "precision") == prefix->job.precision &&
           manifest_get(manifest, "units") == prefix->job.units &&
           prefix->done <= prefix->job.units;
}

static bool usable(const void *planned, const struct manifest *manifest) {
    return load(&(struct bbp_prefix){.job = *(const struct sum_job *)planned}, manifest);
}

static struct checkpoint_job job_of(const struct sum_job *planned,
                                    const struct bbp_extraction *extraction) {
    struct checkpoint_job job = {.usable = usable,
                                 .self = planned,
                                 .notice = extraction->notice,
                                 .listener = extraction->listener};
    snprintf(job.name, sizeof job.name, "at %" PRIu64 " count %u", planned->bit / 4 + 1,
             planned->digits);
    return job;
}

static milu_status open_store(struct context *context, struct store **store,
                              const struct bbp_extraction *extraction,
                              const struct checkpoint_job *job) {
    return store_open(
        store, &(struct store_setup){.context = context,
                                     .folders = scratch_choose_one(&extraction->scratch, job->name),
                                     .transfer_bytes = store_transfer_bytes(0)});
}

double bbp_saved_share(struct context *context, const struct sum_job *planned,
                       const struct bbp_extraction *extraction) {
    struct checkpoint_job job = job_of(planned, extraction);
    struct bbp_prefix prefix = {.job = *planned};
    struct store *store = NULL;
    struct checkpoint *checkpoint = NULL;
    if (extraction->scratch.count && open_store(context, &store, extraction, &job) == MILU_OK)
        checkpoint_peek(&checkpoint, store, &job, false);
    const struct manifest *manifest = checkpoint_latest(checkpoint);
    bool is_own = manifest && strcmp(manifest->job, job.name) == 0 && load(&prefix, manifest);
    checkpoint_close(checkpoint);
    store_close(store);
    return is_own ? (double)prefix.done / (double)prefix.job.units : 0;
}

/* Claims the folder and loads its checkpoint, if any. A success needs checkpoint_finish. */
static milu_status resume(struct state *state, const struct sum_job *planned) {
    struct bbp_extraction *extraction = state->extraction;
    struct checkpoint_job job = job_of(planned, extraction);
    struct store *store;
    TRY(open_store(state->context, &store, extraction, &job));
    milu_status status =
        checkpoint_open(&state->checkpoint, &extraction->damaged_checkpoints, store, &job);
    if (status != MILU_OK)
        store_close(store);
    const struct manifest *manifest = checkpoint_latest(state->checkpoint);
    extraction->resumed = manifest && load(&state->prefix, manifest);
    return status;
}

/* Turns the share of a batch into that of the job. */
static void report(void *self, const char *phase, double share) {
    const struct state *state = self;
    double done = (double)state->prefix.done + share * (double)state->batch;
    if (state->progress)
        state->progress(state->listener, phase, done / (double)state->prefix.job.units);
}

static milu_status add_batch(struct state *state) {
    const struct bbp_extraction *extraction = state->extraction;
    struct bbp_prefix *prefix = &state->prefix;
    uint64_t first = prefix->done, last = first + state->batch;
    TRY(extraction->add
            ? extraction->add(extraction->adder, &prefix->sum, &prefix->job, first, last)
            : sum_range(state->context, &prefix->sum, &prefix->job, first, last));
    prefix->done = last;
    return state->checkpoint ? save(state->checkpoint, prefix) : MILU_OK;
}

static milu_status add_the_rest(struct state *state) {
    uint64_t units = state->prefix.job.units;
    for (uint64_t wanted = FIRST_BATCH_UNITS; state->prefix.done < units;) {
        wanted = state->checkpoint ? word_min(wanted, ceil_div(units, BATCHES_MIN)) : units;
        state->batch = word_min(wanted, units - state->prefix.done);
        double started = clock_seconds();
        TRY(add_batch(state));
        wanted *= clock_seconds() - started < BATCH_SECONDS ? 2 : 1;
    }
    return MILU_OK;
}

static milu_status prove(struct state *state, char *hex) {
    struct bbp_prefix *prefix = &state->prefix;
    for (;;) {
        TRY(add_the_rest(state));
        if (bbp_finish(hex, &prefix->sum, &prefix->job))
            return MILU_OK;
        TRY(bbp_widen(state->context, &prefix->job));
        *prefix = (struct bbp_prefix){.job = prefix->job};
    }
}

milu_status bbp_extract(struct context *context, char *hex, struct sum_job *job,
                        struct bbp_extraction *extraction) {
    struct state state = {.context = context,
                          .extraction = extraction,
                          .prefix.job = *job,
                          .progress = context->progress,
                          .listener = context->listener};
    if (extraction->scratch.count)
        TRY(resume(&state, job));
    context->progress = report;
    context->listener = &state;
    milu_status status = prove(&state, hex);
    context->progress = state.progress;
    context->listener = state.listener;
    *job = state.prefix.job;
    if (status == MILU_OK && extraction->finished)
        *extraction->finished = state.checkpoint;
    else /* a sum that ended in doubt is not worth resuming */
        checkpoint_finish(state.checkpoint, status == MILU_OK || status == MILU_WRONG);
    return status;
}

milu_status bbp_import(struct context *context, const struct bbp_prefix *prefix,
                       const struct sum_job *planned, struct bbp_extraction *extraction) {
    struct state state = {.context = context, .extraction = extraction, .prefix.job = *planned};
    TRY(resume(&state, planned));
    milu_status status =
        prefix->done > state.prefix.done ? save(state.checkpoint, prefix) : MILU_OK;
    checkpoint_finish(state.checkpoint, false);
    return status;
}
