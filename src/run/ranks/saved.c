#include "run/ranks/saved.h"

#include <stdlib.h>

#include "base/os/memory_limit.h"
#include "store/pages.h"
#include "store/rank_folders.h"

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
                                         .folders = query->folders,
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

/* Sets *found if this rank has the thing of that index. */
typedef milu_status finder(struct context *context, bool *found, unsigned index, void *self);

/* At first each rank looks only for its own share of them, which is all it takes on a shared disk
 * or on the same nodes as before. */
static milu_status locate(struct context *context, struct link *link, unsigned **readers,
                          unsigned count, finder *find, void *self) {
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
            if ((*readers)[i] == ranks && is_own == (round == 0))
                status = find(context, &found[i], i, self);
        }
        status = link_agree(link, status);
        if (status == MILU_OK)
            status = choose_readers(context, link, *readers, found, count);
    }
    free(found);
    return status;
}

struct queries {
    struct saved_query (*query)(void *self, unsigned index);
    void *self;
};

static milu_status find_checkpoint(struct context *context, bool *found, unsigned index,
                                   void *self) {
    const struct queries *queries = self;
    struct saved_query asked = queries->query(queries->self, index);
    struct manifest manifest;
    milu_status status = saved_peek(context, &manifest, &asked, true);
    *found = *manifest.step;
    return status;
}

milu_status saved_locate(struct context *context, struct link *link, unsigned **readers,
                         unsigned count, struct saved_query (*query)(void *self, unsigned index),
                         void *self) {
    return locate(context, link, readers, count, find_checkpoint, &(struct queries){query, self});
}

/* The folders of all the parts that some count of ranks has left. */
struct part_row {
    const struct folders *scratch;
    uint64_t parts, ceiling;
};

static void note_longest_row(void *self, struct rank_folder folder) {
    struct part_row *row = self;
    if (folder.parts < row->ceiling)
        row->parts = word_max(row->parts, folder.parts);
}

static milu_status find_set(struct context *context, struct scratch_set *set,
                            const struct part_row *row, unsigned index) {
    struct folders folders =
        rank_folders(row->scratch, (struct rank_folder){index, (unsigned)row->parts});
    return scratch_set_find(context, set, &folders);
}

static milu_status find_whole_set(struct context *context, bool *found, unsigned index, void *row) {
    struct context ignored;
    struct scratch_set set;
    (void)context;
    *found = find_set(&ignored, &set, row, index) == MILU_OK && set.exists;
    return MILU_OK;
}

static milu_status check_row(struct context *context, struct link *link, struct part_row *row) {
    unsigned *readers;
    milu_status status = locate(context, link, &readers, (unsigned)row->parts, find_whole_set, row);
    milu_status refusal = MILU_OK;
    for (unsigned i = 0; i < row->parts && status == MILU_OK && refusal == MILU_OK; i++)
        if (readers[i] == link_ranks(link))
            refusal = find_set(context, &(struct scratch_set){0}, row, i);
    free(readers);
    TRY(status);
    return link_agree(link, refusal);
}

milu_status saved_check_parts(struct context *context, struct link *link,
                              const struct folders *scratch) {
    struct part_row row = {.scratch = scratch, .parts = UINT64_MAX};
    while (row.parts) {
        row = (struct part_row){.scratch = scratch, .ceiling = row.parts};
        rank_folders_list(scratch, note_longest_row, &row);
        TRY(link_reduce(link, &row.parts, LINK_MAX));
        if (row.parts)
            TRY(check_row(context, link, &row));
    }
    return MILU_OK;
}

/* Gives NULL if this rank sees no such checkpoint. Needs close_query in any case. */
static struct blob *open_number(struct engine *engine, struct opened *opened,
                                const struct saved_query *query, const char *name) {
    if (engine_live(engine))
        engine->status = open_query(engine->setup.context, opened, query, false);
    return checkpoint_latest(opened->checkpoint) ? checkpoint_file(opened->checkpoint, name) : NULL;
}

/* From limb `first` of a file, which only the reader has. With no reader, this rank works alone. */
static void copy_pieces(struct engine *engine, struct slice to, struct opened *opened,
                        struct blob *blob, uint64_t first, const unsigned *reader) {
    uint64_t *limbs = engine_live(engine) ? malloc(PIECE_LIMBS * sizeof *limbs) : NULL;
    if (engine_live(engine) && !limbs)
        engine->status = memory_limit_refused(engine->setup.context, PIECE_LIMBS * sizeof *limbs);
    for (uint64_t at = 0; at < to.count && engine_live(engine); at += PIECE_LIMBS) {
        struct slice piece = {to.number, to.first + at, word_min(PIECE_LIMBS, to.count - at)};
        if (blob) {
            view_read(opened->store, opened->store->io_pool.channels, limbs, view_all(blob),
                      first + at, piece.count);
            engine->status = store_poll(opened->store);
        }
        if (reader)
            engine_broadcast(engine, limbs, piece.count * sizeof *limbs, *reader);
        number_store(engine, piece, limbs);
    }
    free(limbs);
}

bool saved_load_own(struct engine *engine, struct slice to, const struct saved_query *query,
                    const char *name) {
    struct partition partition = partition_of(engine, to.number);
    uint64_t first = word_max(to.first, partition_start(partition, engine_rank(engine)));
    uint64_t last =
        word_min(to.first + to.count, partition_start(partition, engine_rank(engine) + 1));
    if (first >= last)
        return true;
    struct opened opened = {0};
    struct blob *blob = open_number(engine, &opened, query, name);
    if (blob)
        copy_pieces(engine, (struct slice){to.number, first, last - first}, &opened, blob,
                    first - to.first, NULL);
    close_query(&opened);
    return blob != NULL;
}

void saved_load(struct engine *engine, struct slice to, const struct saved_query *query,
                unsigned reader, const char *name) {
    struct opened opened = {0};
    bool reads = engine_rank(engine) == reader;
    struct blob *blob = reads ? open_number(engine, &opened, query, name) : NULL;
    if (reads && !blob && engine_live(engine))
        engine->status = context_fail(engine->setup.context, MILU_IO,
                                      "the checkpoint in %s has gone; run the same command again",
                                      folders_text(&query->folders).text);
    copy_pieces(engine, to, &opened, blob, 0, &reader);
    close_query(&opened);
}
