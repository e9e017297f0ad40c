#include <errno.h>

#include "base/linear.h"
#include "base/os/path.h"
#include "store/pages.h"

static uint64_t file_bytes(uint64_t limbs) {
    return ceil_div(limbs, PAGE_LIMBS) * PAGE_BYTES;
}

static struct blob *unused_blob(struct store *store) {
    for (struct blob *blob = store->blobs; blob < store->blobs + STORE_BLOBS_MAX; blob++)
        if (!blob->holders)
            return blob;
    return NULL;
}

static int open_file(const struct store *store, int *file, uint64_t id, unsigned mode) {
    mode |= FILE_READ | FILE_WRITE | FILE_NO_LINK | (store->setup.direct ? FILE_DIRECT : 0);
    return file_open(file, store->folder, store_name(id).text, mode);
}

static void remove_file(const struct store *store, const struct blob *blob) {
    if (blob->file == FILE_NONE)
        return;
    path_remove(store->folder, store_name(blob->id).text);
    file_close(blob->file);
}

static void count_file(struct store *store, uint64_t limbs) {
    store->held += file_bytes(limbs);
    store->peak = word_max(store->peak, store->held);
    store->largest = word_max(store->largest, file_bytes(limbs));
    store_trim(store, store->peak - store->held);
}

static milu_status create_file(struct store *store, struct blob *blob) {
    blob->id = store->next_id++;
    int error = open_file(store, &blob->file, blob->id, FILE_NEW);
    if (!error)
        error = file_reserve(blob->file, file_bytes(blob->limbs));
    if (error)
        remove_file(store, blob);
    return store_check(store, error, "create", store_name(blob->id).text);
}

static milu_status slide(void *owner, uint64_t to, uint64_t from, uint64_t bytes) {
    struct store *store = owner;
    struct context *context = store->setup.context;
    linear_move(context, store->memory + to, store->memory + from, bytes, context->threads);
    return MILU_OK;
}

static milu_status place_in_pool(struct store *store, struct blob *blob) {
    const struct store_setup *setup = &store->setup;
    struct arena_memory memory = {setup->context, setup->pool_bytes, setup->dry, slide, store};
    uint64_t bytes = store_pool_footprint(store, blob->limbs);
    TRY(arena_find_gap(&store->pool, &blob->offset, bytes, memory));
    arena_add(&store->pool, &blob->offset, bytes);
    store->pool_peak = word_max(store->pool_peak, store->pool.held);
    return MILU_OK;
}

static bool pool_takes(const struct store *store, uint64_t limbs) {
    return !store->setup.folders.count ||
           store_pool_footprint(store, limbs) <= store_pool_room(store);
}

milu_status blob_create(struct store *store, struct blob **created, uint64_t limbs,
                        enum blob_place place) {
    bool pooled = place == BLOB_ANYWHERE && pool_takes(store, limbs);
    struct blob *blob = unused_blob(store);
    if (!blob)
        return context_fail(store->setup.context, MILU_NO_MEMORY,
                            "more than %d stored numbers are in use", STORE_BLOBS_MAX);
    *blob = (struct blob){.limbs = limbs, .file = FILE_NONE, .pooled = pooled};
    if (pooled) {
        TRY(place_in_pool(store, blob));
    } else {
        count_file(store, limbs);
        if (!store->setup.dry)
            TRY(create_file(store, blob));
    }
    blob->holders = 1;
    *created = blob;
    return MILU_OK;
}

struct blob *blob_held(struct store *store, uint64_t id) {
    for (struct blob *blob = store->blobs; blob < store->blobs + STORE_BLOBS_MAX; blob++)
        if (blob->holders && !blob->pooled && blob->id == id)
            return blob;
    return NULL;
}

milu_status blob_find(struct store *store, struct blob **found, uint64_t id, uint64_t limbs) {
    struct blob *blob = blob_held(store, id);
    *found = blob && blob->limbs == limbs ? blob : NULL;
    if (blob) {
        blob->holders += blob == *found;
        return MILU_OK;
    }
    int file, error = open_file(store, &file, id, 0);
    if (error)
        return error == ENOENT ? MILU_OK : store_check(store, error, "open", store_name(id).text);
    struct file_info info = {0};
    if (file_info(&info, file) == 0 && info.bytes == file_bytes(limbs))
        *found = unused_blob(store);
    if (!*found) {
        file_close(file);
        return MILU_OK;
    }
    **found = (struct blob){.limbs = limbs, .id = id, .file = file, .holders = 1};
    count_file(store, limbs);
    return MILU_OK;
}

milu_status blob_sync(struct store *store, const struct blob *blob) {
    int error = store->setup.dry ? 0 : file_sync(blob->file);
    return store_check(store, error, "write", store_name(blob->id).text);
}

void blob_release(struct store *store, struct blob *blob) {
    if (!blob || --blob->holders)
        return;
    if (blob->pooled) {
        arena_remove(&store->pool, &blob->offset);
        return;
    }
    store->held -= file_bytes(blob->limbs);
    remove_file(store, blob);
}

static struct blob *take_spare(struct store *store) {
    for (struct blob *blob = store->blobs; blob < store->blobs + STORE_BLOBS_MAX; blob++)
        if (blob->spare) {
            blob->spare = false;
            store->spare -= file_bytes(blob->limbs);
            store->held += file_bytes(blob->limbs);
            return blob;
        }
    return NULL;
}

void store_trim(struct store *store, uint64_t bytes) {
    while (store->spare > bytes)
        blob_release(store, take_spare(store));
}

milu_status blob_reuse(struct store *store, struct blob **reused, uint64_t limbs) {
    struct blob *blob = pool_takes(store, limbs) ? NULL : take_spare(store);
    if (!blob)
        return blob_create(store, reused, limbs, BLOB_ANYWHERE);
    *reused = blob;
    store->held -= file_bytes(blob->limbs);
    count_file(store, limbs);
    int error = limbs <= blob->limbs ? file_resize(blob->file, file_bytes(limbs))
                                     : file_reserve(blob->file, file_bytes(limbs));
    blob->limbs = limbs;
    return store_check(store, error, "create", store_name(blob->id).text);
}

void blob_spare(struct store *store, struct blob *blob) {
    if (!blob || blob->file == FILE_NONE) {
        blob_release(store, blob);
        return;
    }
    blob->spare = true;
    store->spare += file_bytes(blob->limbs);
    store->held -= file_bytes(blob->limbs);
}
