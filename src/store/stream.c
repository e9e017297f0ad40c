#include "store/stream.h"

#include <string.h>

#include "base/hash61.h"
#include "base/linear.h"

enum { FIRST, SECOND, OUTPUT, ROLES };

/* A chunk of a sum has a signed carry of two limbs above it. */
enum { CARRY_LIMBS = 2, THREAD_LIMBS = 1 << 15 };

struct chunk {
    uint64_t *limbs[ROLES];
    uint64_t at, count;
};

struct stream {
    struct store *store;
    struct view view[ROLES]; /* those of no blob do not move */
    uint64_t limbs;
    milu_status (*work)(struct stream *stream, struct chunk chunk);

    stream_visitor *visit;
    void *visitor;
    uint64_t word[2];
    bool subtract;
    __int128 carry;
};

/* A chunk is whole pages. A buffer has their size with checksums but holds only their limbs, which
 * leaves space for a sum's carry. */
static uint64_t chunk_pages(const struct store *store) {
    return STREAM_TRANSFERS * store->setup.transfer_bytes / PAGE_BYTES;
}

/* A chunk moves in parts, all at once, and in enough of them to reach every drive. */
static uint64_t parts_of(const struct store *store) {
    return word_min((uint64_t)STREAM_TRANSFERS * store->striping.count, chunk_pages(store));
}

static uint64_t part_limbs(const struct store *store) {
    return ceil_div(chunk_pages(store), parts_of(store)) * PAGE_LIMBS;
}

static struct chunk chunk_at(const struct stream *stream, uint64_t step) {
    const struct store *store = stream->store;
    uint64_t most = chunk_pages(store) * PAGE_LIMBS;
    struct chunk chunk = {.at = step * most, .count = word_min(most, stream->limbs - step * most)};
    for (uint64_t role = 0; role < ROLES; role++)
        chunk.limbs[role] = store->chunks + (step % 2 * ROLES + role) * STREAM_TRANSFERS *
                                                store->setup.transfer_bytes / sizeof(uint64_t);
    return chunk;
}

static void move_part(struct stream *stream, struct io_channel *channel, uint64_t step,
                      uint64_t part, unsigned role) {
    struct chunk chunk = chunk_at(stream, step);
    uint64_t first = part * part_limbs(stream->store);
    uint64_t count = word_min(part_limbs(stream->store), sub_saturating(chunk.count, first));
    struct view view = stream->view[role];
    if (view.blob && role == OUTPUT)
        view_write(stream->store, channel, view, chunk.at + first, chunk.limbs[role] + first,
                   count);
    else if (view.blob)
        view_read(stream->store, channel, chunk.limbs[role] + first, view, chunk.at + first, count);
}

static void fetch(void *self, struct io_channel *channel, uint64_t step, uint64_t item) {
    uint64_t parts = parts_of(((struct stream *)self)->store);
    if (item / parts != OUTPUT)
        move_part(self, channel, step, item % parts, (unsigned)(item / parts));
}

static void flush(void *self, struct io_channel *channel, uint64_t step, uint64_t item) {
    uint64_t parts = parts_of(((struct stream *)self)->store);
    if (item / parts == OUTPUT)
        move_part(self, channel, step, item % parts, OUTPUT);
}

static milu_status compute(void *self, uint64_t step) {
    struct stream *stream = self;
    return stream->work(stream, chunk_at(stream, step));
}

static milu_status run(struct stream *stream) {
    struct store *store = stream->store;
    for (unsigned role = 0; role < ROLES; role++)
        blob_count(store, stream->view[role].blob,
                   word_min(stream->view[role].count, stream->limbs),
                   word_min(stream->limbs, part_limbs(store)), role == OUTPUT);
    if (store->setup.dry)
        return MILU_OK;
    uint64_t steps = ceil_div(stream->limbs, chunk_pages(store) * PAGE_LIMBS);
    TRY(io_pool_run(&store->io_pool, &(struct pipeline){steps, ROLES * parts_of(store), fetch,
                                                        compute, flush, stream}));
    return store_poll(store);
}

static int threads_for(const struct store *store, uint64_t limbs) {
    return (int)word_min(1 + limbs / THREAD_LIMBS, (uint64_t)store->setup.context->threads);
}

static milu_status visit_chunk(struct stream *stream, struct chunk chunk) {
    unsigned role = stream->view[OUTPUT].blob ? OUTPUT : FIRST;
    return stream->visit(stream->visitor, chunk.limbs[role], chunk.at, chunk.count);
}

static milu_status visit_view(struct store *store, struct view view, unsigned role,
                              stream_visitor *visit, void *self) {
    if (view.blob->pooled && !store->setup.dry)
        return visit(self, blob_memory(store, view.blob) + view.first, 0, view.count);
    struct stream stream = {
        .store = store, .limbs = view.count, .work = visit_chunk, .visit = visit, .visitor = self};
    stream.view[role] = view;
    return run(&stream);
}

milu_status stream_write(struct store *store, struct view to, stream_visitor *produce, void *self) {
    return visit_view(store, to, OUTPUT, produce, self);
}

milu_status stream_read(struct store *store, struct view from, stream_visitor *consume,
                        void *self) {
    return visit_view(store, from, FIRST, consume, self);
}

static const uint64_t one = 1;

static struct linear_term term_of(const struct stream *stream, struct chunk chunk, unsigned role) {
    struct view view = stream->view[role];
    if (view.blob)
        return (struct linear_term){chunk.limbs[role], chunk.count, stream->word[role], 0};
    bool inside = view.shift >= chunk.at && view.shift < chunk.at + chunk.count;
    return (struct linear_term){&one, inside, stream->word[role],
                                inside ? view.shift - chunk.at : 0};
}

static milu_status combine_chunk(struct stream *stream, struct chunk chunk) {
    uint64_t *sum = chunk.limbs[OUTPUT];
    uint64_t limbs = chunk.count + CARRY_LIMBS;
    linear_combine(stream->store->setup.context, sum, limbs, term_of(stream, chunk, FIRST),
                   term_of(stream, chunk, SECOND), stream->subtract,
                   threads_for(stream->store, limbs));
    uint128 size = stream->carry < 0 ? -stream->carry : stream->carry;
    const uint64_t carry[CARRY_LIMBS] = {(uint64_t)size, (uint64_t)(size >> 64)};
    if (stream->carry < 0)
        linear_subtract(sum, limbs, (struct linear_term){carry, CARRY_LIMBS, 1, 0});
    else
        linear_add(sum, limbs, (struct linear_term){carry, CARRY_LIMBS, 1, 0});
    memcpy(&stream->carry, sum + chunk.count, sizeof stream->carry);
    return MILU_OK;
}

static bool is_in_memory(struct view view) {
    return !view.blob || view.blob->pooled;
}

static struct linear_term term_in_memory(const struct store *store, struct stream_addend addend) {
    struct view view = addend.value;
    return (struct linear_term){view.blob ? blob_memory(store, view.blob) + view.first : &one,
                                view.blob ? view.count : 1, addend.word, view.shift};
}

milu_status stream_combine(struct store *store, struct blob *to, struct stream_addend a,
                           struct stream_addend b, bool subtract) {
    if (to->pooled && is_in_memory(a.value) && is_in_memory(b.value) && !store->setup.dry) {
        linear_combine(store->setup.context, blob_memory(store, to), to->limbs,
                       term_in_memory(store, a), term_in_memory(store, b), subtract,
                       threads_for(store, to->limbs));
        return MILU_OK;
    }
    return run(&(struct stream){.store = store,
                                .view = {a.value, b.value, view_all(to)},
                                .limbs = to->limbs,
                                .work = combine_chunk,
                                .word = {a.word, b.word},
                                .subtract = subtract});
}

milu_status stream_copy(struct store *store, struct blob *to, struct view from) {
    return stream_combine(store, to, (struct stream_addend){from, 1}, (struct stream_addend){0},
                          false);
}

milu_status stream_zero(struct store *store, struct view to) {
    return run(&(struct stream){
        .store = store, .view[OUTPUT] = to, .limbs = to.count, .work = combine_chunk});
}

struct hashing {
    const struct store *store;
    uint64_t residue;
};

static milu_status hash_chunk(void *self, uint64_t *limbs, uint64_t at, uint64_t count) {
    struct hashing *hashing = self;
    const struct store *store = hashing->store;
    uint64_t part = linear_residue(store->setup.context, limbs, count, threads_for(store, count));
    hashing->residue = hash61_add(hashing->residue, hash61_shift(part, 64 * at));
    return MILU_OK;
}

milu_status stream_residue(struct store *store, uint64_t *residue, struct view of) {
    struct hashing hashing = {store, 0};
    TRY(stream_read(store, of, hash_chunk, &hashing));
    *residue = hashing.residue;
    return MILU_OK;
}
