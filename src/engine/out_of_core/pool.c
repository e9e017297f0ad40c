/* Which numbers the store's pool holds. The least recently used leaves first, and is written only
 * if no file has it.
 *
 * A pool without files is as large as its plan found. But a step that is repeated or resumed may
 * find other numbers there, so those that the inner engine has too can leave it. */
#include "engine/out_of_core/state.h"

static bool may_leave(const struct out_of_core *ooc, const struct residency *where) {
    return where->blob && where->blob->pooled && where->used < ooc->calls &&
           (ooc->store->setup.folders.count || where->inner);
}

milu_status pool_write_back(struct out_of_core *ooc, struct residency *where) {
    if (where->file)
        return MILU_OK;
    TRY(blob_create(ooc->store, &where->file, where->blob->limbs, BLOB_IN_FILE));
    return stream_copy(ooc->store, where->file, view_all(where->blob));
}

void pool_leave(struct out_of_core *ooc, struct residency *where) {
    blob_release(ooc->store, where->blob);
    where->blob = where->file;
    where->file = NULL;
}

milu_status pool_make_room(struct out_of_core *ooc, uint64_t bytes) {
    struct store *store = ooc->store;
    while (store_pool_room(store) < bytes) {
        struct residency *oldest = NULL;
        uint64_t reachable = store_pool_room(store);
        for (struct residency *where = ooc->residency; where < ooc->residency + ENGINE_NUMBERS_MAX;
             where++)
            if (may_leave(ooc, where)) {
                reachable += store_pool_footprint(store, where->blob->limbs);
                oldest = !oldest || where->used < oldest->used ? where : oldest;
            }
        if (!oldest || reachable < bytes)
            break;
        if (store->setup.folders.count)
            TRY(pool_write_back(ooc, oldest));
        pool_leave(ooc, oldest);
    }
    return MILU_OK;
}

milu_status pool_create(struct out_of_core *ooc, struct blob **blob, uint64_t limbs) {
    TRY(pool_make_room(ooc, store_pool_footprint(ooc->store, limbs)));
    return blob_create(ooc->store, blob, limbs, BLOB_ANYWHERE);
}

milu_status pool_admit(struct out_of_core *ooc, struct residency *where) {
    struct store *store = ooc->store;
    struct blob *file = where->blob;
    if (file->pooled)
        return MILU_OK;
    uint64_t bytes = store_pool_footprint(store, file->limbs);
    TRY(pool_make_room(ooc, bytes));
    if (store_pool_room(store) < bytes)
        return MILU_OK;
    TRY(blob_create(store, &where->blob, file->limbs, BLOB_ANYWHERE));
    where->file = file;
    return stream_copy(store, where->blob, view_all(file));
}
