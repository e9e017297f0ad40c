#include "engine/stream_numbers.h"

#include <string.h>

#include "engine/number.h"

struct engine_slice {
    struct engine *engine;
    struct slice slice;
};

static milu_status export_chunk(void *self, uint64_t *limbs, uint64_t at, uint64_t count) {
    const struct engine_slice *from = self;
    uint64_t given = word_min(count, sub_saturating(from->slice.count, at));
    if (given)
        number_load(from->engine, limbs,
                    (struct slice){from->slice.number, from->slice.first + at, given});
    memset(limbs + given, 0, (count - given) * sizeof *limbs);
    return from->engine->status;
}

milu_status stream_export(struct store *store, struct view to, struct engine *engine,
                          struct slice from) {
    return stream_write(store, to, export_chunk, &(struct engine_slice){engine, from});
}

static milu_status import_chunk(void *self, uint64_t *limbs, uint64_t at, uint64_t count) {
    const struct engine_slice *to = self;
    number_store(to->engine, (struct slice){to->slice.number, at, count}, limbs);
    return to->engine->status;
}

milu_status stream_import(struct store *store, struct engine *engine, struct number *to,
                          struct view from) {
    return stream_read(store, from, import_chunk, &(struct engine_slice){engine, slice_all(to)});
}
