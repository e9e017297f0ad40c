#include "engine/stream_numbers.h"

#include <string.h>

#include "engine/number.h"

struct crossing {
    struct engine *engine;
    struct slice slice;
    bool loads;
    bool in_place; /* the chunk is the blob's own memory, and not a buffer that is used again */
};

static milu_status transfer_chunk(void *self, uint64_t *limbs, uint64_t at, uint64_t count) {
    const struct crossing *crossing = self;
    struct slice slice = crossing->slice;
    uint64_t given = word_min(count, sub_saturating(slice.count, at));
    if (given)
        number_transfer(crossing->engine, (struct slice){slice.number, slice.first + at, given},
                        limbs, crossing->loads);
    memset(limbs + given, 0, (count - given) * sizeof *limbs);
    return crossing->in_place ? crossing->engine->status : engine_transferred(crossing->engine);
}

milu_status stream_begin_export(struct store *store, struct view to, struct engine *engine,
                                struct slice from) {
    return stream_write(store, to, transfer_chunk,
                        &(struct crossing){engine, from, true, to.blob->pooled});
}

milu_status stream_begin_import(struct store *store, struct engine *engine, struct number *to,
                                struct view from) {
    return stream_read(store, from, transfer_chunk,
                       &(struct crossing){engine, slice_all(to), false, from.blob->pooled});
}

milu_status stream_export(struct store *store, struct view to, struct engine *engine,
                          struct slice from) {
    engine_mark(engine);
    TRY(stream_begin_export(store, to, engine, from));
    return engine_transferred(engine);
}

milu_status stream_import(struct store *store, struct engine *engine, struct number *to,
                          struct view from) {
    engine_mark(engine);
    TRY(stream_begin_import(store, engine, to, from));
    return engine_transferred(engine);
}
