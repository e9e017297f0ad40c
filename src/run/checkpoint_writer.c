#include "run/checkpoint_writer.h"

#include <math.h>
#include <stdlib.h>

#include "base/os/clock.h"
#include "base/os/mapping.h"
#include "engine/number.h"
#include "store/pages.h"

/* A shorter run has the share of one this long, so that it can be resumed too. */
#define RUN_SECONDS_MIN 1.0

/* What a limb is taken to cost until a checkpoint has been timed: 500 MB/s to a disk, and 10 GB/s
 * to a snapshot. */
#define FILE_LIMB_SECONDS 16e-9
#define SNAPSHOT_LIMB_SECONDS 0.8e-9

/* The thread syncs after each 32 MiB, so that it never takes long to stop. */
enum { STRETCH_LIMBS = 8192 * PAGE_LIMBS };

milu_status checkpoint_writer_open(struct checkpoint_writer **opened, struct checkpoint *checkpoint,
                                   struct engine *engine, struct link *link, uint64_t parts,
                                   uint64_t snapshot_limbs) {
    struct checkpoint_writer *writer = *opened = malloc(sizeof *writer);
    if (!writer)
        return memory_limit_refused(engine->setup.context, sizeof *writer);
    *writer = (struct checkpoint_writer){.checkpoint = checkpoint,
                                         .run_context = engine->setup.context,
                                         .link = link,
                                         .parts = parts,
                                         .limb_seconds = snapshot_limbs ? SNAPSHOT_LIMB_SECONDS
                                                                        : FILE_LIMB_SECONDS,
                                         .snapshot_limbs = snapshot_limbs};
    if (snapshot_limbs && !engine->setup.dry) {
        uint64_t bytes = snapshot_limbs * sizeof(uint64_t);
        TRY(host_map(engine->setup.context, (void **)&writer->snapshot, bytes));
        engine_pin(engine, writer->snapshot, bytes);
    }
    writer->started = clock_seconds();
    return MILU_OK;
}

void checkpoint_writer_close(struct checkpoint_writer *writer) {
    if (writer)
        host_unmap(writer->snapshot, writer->snapshot_limbs * sizeof(uint64_t));
    free(writer);
}

static milu_status write_file(struct store *store, struct blob **file, const uint64_t *limbs,
                              uint64_t count) {
    TRY(blob_create(store, file, count, BLOB_IN_FILE));
    for (uint64_t at = 0; at < count; at += STRETCH_LIMBS) {
        view_write(store, store->io_pool.channels, view_all(*file), at, limbs + at,
                   word_min(STRETCH_LIMBS, count - at));
        TRY(store_poll(store));
        TRY(blob_sync(store, *file));
    }
    return MILU_OK;
}

static void *write_snapshot(void *self) {
    struct checkpoint_writer *writer = self;
    struct checkpoint_draft *draft = &writer->draft;
    const uint64_t *limbs = writer->snapshot;
    writer->status = MILU_OK;
    for (unsigned i = 0; i < draft->manifest.numbers && writer->status == MILU_OK; i++)
        if (!draft->files[i]) {
            uint64_t count = draft->manifest.number[i].limbs;
            writer->status =
                write_file(checkpoint_store(writer->checkpoint), &draft->files[i], limbs, count);
            limbs += count;
        }
    if (writer->status == MILU_OK)
        writer->status = checkpoint_commit(writer->checkpoint, &draft->manifest, draft->files);
    else
        checkpoint_draft_clear(draft, writer->checkpoint);
    return NULL;
}

/* Once the thread has ended. */
static void take_store_back(struct checkpoint_writer *writer) {
    writer->writing = false;
    checkpoint_store(writer->checkpoint)->setup.context = writer->run_context;
}

static milu_status thread_status(const struct checkpoint_writer *writer) {
    return writer->status == MILU_OK ? MILU_OK
                                     : context_fail(writer->run_context, writer->status, "%s",
                                                    writer->thread_context.message);
}

static milu_status save_by_snapshot(struct checkpoint_writer *writer, struct engine *engine,
                                    const struct checkpoint_number *numbers) {
    uint64_t *limbs = writer->snapshot;
    bool intact = true;
    for (unsigned i = 0; i < writer->draft.manifest.numbers; i++)
        if (!writer->draft.files[i]) {
            number_load(engine, limbs, slice_all(numbers[i].number));
            intact &= checkpoint_number_is_intact(engine, numbers[i]);
            limbs += numbers[i].number->limbs;
        }
    if (engine->status != MILU_OK || !intact) {
        checkpoint_draft_clear(&writer->draft, writer->checkpoint);
        return engine->status == MILU_OK ? MILU_WRONG : engine->status;
    }
    context_init(&writer->thread_context);
    writer->thread_context.log = writer->run_context->log;
    checkpoint_store(writer->checkpoint)->setup.context = &writer->thread_context;
    writer->writing =
        thread_try_start(&writer->thread, THREAD_STACK_SMALL, write_snapshot, writer) == 0;
    if (writer->writing)
        return MILU_OK;
    write_snapshot(writer);
    take_store_back(writer);
    return thread_status(writer);
}

static void note_size(struct checkpoint_writer *writer, const struct checkpoint_number *numbers,
                      unsigned count) {
    uint64_t limbs = 0;
    for (unsigned i = 0; i < count; i++)
        limbs += word_round_up(numbers[i].number->limbs, PAGE_LIMBS);
    for (uint64_t *kept = writer->largest_limbs; kept < writer->largest_limbs + CHECKPOINTS_ON_DISK;
         kept++) {
        uint64_t smaller = word_min(*kept, limbs);
        *kept = word_max(*kept, limbs);
        limbs = smaller;
    }
}

static bool is_affordable(const struct checkpoint_writer *writer, uint64_t limbs) {
    double run_seconds = fmax(clock_seconds() - writer->started, RUN_SECONDS_MIN);
    return (writer->spent + writer->limb_seconds * (double)limbs) * (double)writer->parts <=
           run_seconds;
}

milu_status checkpoint_writer_offer(struct checkpoint_writer *writer,
                                    const struct manifest *manifest, struct engine *engine,
                                    const struct checkpoint_number *numbers, unsigned count) {
    note_size(writer, numbers, count);
    if (writer->writing) {
        if (!writer->parts)
            thread_join(&writer->thread);
        else if (!thread_try_join(&writer->thread))
            return MILU_OK;
        take_store_back(writer);
        TRY(thread_status(writer));
    }
    uint64_t limbs =
        checkpoint_draft_init(&writer->draft, writer->checkpoint, manifest, numbers, count);
    enum { CAN_SAVE, CANNOT_AFFORD, MUST_SAVE }; /* of any rank, each overrides those before it */
    uint64_t verdict = engine->setup.dry || !writer->parts ? MUST_SAVE
                       : is_affordable(writer, limbs)      ? CAN_SAVE
                                                           : CANNOT_AFFORD;
    milu_status status =
        engine->setup.dry ? MILU_OK : link_reduce(writer->link, &verdict, LINK_MAX);
    if (status != MILU_OK || verdict == CANNOT_AFFORD) {
        checkpoint_draft_clear(&writer->draft, writer->checkpoint);
        return status;
    }
    double start = clock_seconds();
    status = writer->snapshot && limbs <= writer->snapshot_limbs
                 ? save_by_snapshot(writer, engine, numbers)
                 : checkpoint_save(writer->checkpoint, &writer->draft, engine, numbers);
    double seconds = clock_seconds() - start;
    writer->spent += seconds;
    if (limbs)
        writer->limb_seconds = seconds / (double)limbs;
    return status;
}

void checkpoint_writer_stop(struct checkpoint_writer *writer, bool wanted) {
    if (!writer || !writer->writing)
        return;
    if (!wanted)
        context_cancel(&writer->thread_context);
    thread_join(&writer->thread);
    take_store_back(writer);
}
