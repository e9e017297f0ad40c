#include "run/ranks/saved.h"

#include <stdlib.h>

#include "base/os/memory_limit.h"
#include "store/pages.h"

enum { PIECE_LIMBS = 128 * PAGE_LIMBS };

struct opened {
    struct store *store;
    struct checkpoint *checkpoint;
};

/* Needs close_query even after a failure. */
static milu_status open_query(struct context *context, struct opened *opened,
                              const struct saved_query *query, bool verified) {
    *opened = (struct opened){0};
    TRY(store_open(&opened->store,
                   &(struct store_setup){.context = context,
                                         .path = query->path.text,
                                         .transfer_bytes = store_transfer_bytes(0)}));
    return checkpoint_peek(&opened->checkpoint, opened->store,
                           &(struct checkpoint_job){.usable = query->suits, .self = query->self},
                           verified);
}

static void close_query(struct opened *opened) {
    checkpoint_close(opened->checkpoint);
    store_close(opened->store);
}

milu_status saved_peek(struct context *context, struct manifest *manifest,
                       const struct saved_query *query, bool verified) {
    struct opened opened;
    milu_status status = open_query(context, &opened, query, verified);
    const struct manifest *found = checkpoint_latest(opened.checkpoint);
    *manifest = found ? *found : (struct manifest){0};
    close_query(&opened);
    return status;
}

/* Gives a reader to each checkpoint that lacks one and that some rank has found. */
static milu_status choose_readers(struct context *context, struct link *link, unsigned *readers,
                                  const bool *found, unsigned count) {
    bool *all;
    TRY(link_gather(context, link, (void **)&all, found, count * sizeof *found));
    for (unsigned rank = 0; rank < link_ranks(link); rank++)
        for (unsigned i = 0; i < count; i++)
            if (all[(size_t)rank * count + i] && readers[i] == link_ranks(link))
                readers[i] = rank;
    free(all);
    return MILU_OK;
}

/* At first each rank looks only for its own share of them, which is all it takes on a shared disk
 * or on the same nodes as before. */
milu_status saved_locate(struct context *context, struct link *link, unsigned **readers,
                         unsigned count, struct saved_query (*query)(void *self, unsigned index),
                         void *self) {
    unsigned ranks = link_ranks(link);
    bool *found = calloc(count, sizeof *found);
    *readers = calloc(count, sizeof **readers);
    milu_status status =
        found && *readers ? MILU_OK : memory_limit_refused(context, count * sizeof **readers);
    for (unsigned i = 0; i < count && status == MILU_OK; i++)
        (*readers)[i] = ranks;
    for (unsigned round = 0; round < 2 && status == MILU_OK; round++) {
        for (unsigned i = 0; i < count && status == MILU_OK; i++) {
            bool is_own = (uint64_t)i * ranks / count == link_rank(link);
            if ((*readers)[i] < ranks || is_own == (round == 1))
                continue;
            struct saved_query asked = query(self, i);
            struct manifest manifest;
            status = saved_peek(context, &manifest, &asked, true);
            found[i] = *manifest.step;
        }
        status = link_agree(link, status);
        if (status == MILU_OK)
            status = choose_readers(context, link, *readers, found, count);
    }
    free(found);
    return status;
}

static milu_status open_number(struct context *context, struct opened *opened, struct blob **blob,
                               const struct saved_query *query, const char *name) {
    TRY(open_query(context, opened, query, false));
    *blob =
        checkpoint_latest(opened->checkpoint) ? checkpoint_file(opened->checkpoint, name) : NULL;
    return *blob ? MILU_OK
                 : context_fail(context, MILU_IO,
                                "the checkpoint in %s has gone; run the same command again",
                                query->path.text);
}

static bool lies_on(const struct engine *engine, struct slice slice, unsigned rank) {
    struct partition partition = partition_of(engine, slice.number);
    return partition_owner(partition, slice.first) == rank &&
           partition_owner(partition, slice.first + slice.count - 1) == rank;
}

void saved_load(struct engine *engine, struct slice to, const struct saved_query *query,
                unsigned reader, const char *name) {
    struct context *context = engine->setup.context;
    struct opened opened = {0};
    struct blob *blob = NULL;
    uint64_t *limbs = engine_live(engine) ? malloc(PIECE_LIMBS * sizeof *limbs) : NULL;
    if (engine_live(engine) && !limbs)
        engine->status = memory_limit_refused(context, PIECE_LIMBS * sizeof *limbs);
    if (engine_live(engine) && engine_rank(engine) == reader)
        engine->status = open_number(context, &opened, &blob, query, name);
    for (uint64_t at = 0; at < to.count && engine_live(engine); at += PIECE_LIMBS) {
        struct slice piece = {to.number, to.first + at, word_min(PIECE_LIMBS, to.count - at)};
        if (blob) {
            view_read(opened.store, opened.store->io_pool.channels, limbs, view_all(blob), at,
                      piece.count);
            engine->status = store_poll(opened.store);
        }
        if (!lies_on(engine, piece, reader))
            engine_broadcast(engine, limbs, piece.count * sizeof *limbs, reader);
        number_store(engine, piece, limbs);
    }
    close_query(&opened);
    free(limbs);
}
