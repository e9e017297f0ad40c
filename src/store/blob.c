#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/linear.h"
#include "base/os/file.h"
#include "store/pages.h"

static uint64_t file_bytes(uint64_t limbs) {
    return ceil_div(limbs, PAGE_LIMBS) * PAGE_BYTES;
}

static struct blob *vacancy(struct store *store) {
    for (struct blob *blob = store->blobs; blob < store->blobs + STORE_BLOBS_MAX; blob++)
        if (!blob->holders)
            return blob;
    return NULL;
}

static int open_file(const struct store *store, uint64_t id, int flags) {
    flags |= O_NOFOLLOW | (store->setup.direct ? O_DIRECT : 0);
    return descriptor_open(store->folder, store_name(id).text, flags);
}

static void count_file(struct store *store, uint64_t limbs) {
    store->held += file_bytes(limbs);
    store->peak = word_max(store->peak, store->held);
    store->largest = word_max(store->largest, file_bytes(limbs));
    store_trim(store, store->peak - store->held);
}

/* Where room cannot be reserved, a full disk shows at a write instead. */
static int reserve(int file, off_t bytes) {
    while (fallocate(file, 0, 0, bytes) != 0) {
        if (errno == EOPNOTSUPP)
            return ftruncate(file, bytes);
        if (errno != EINTR)
            return -1;
    }
    return 0;
}

static milu_status create_file(struct store *store, struct blob *blob) {
    blob->id = store->next_id++;
    blob->file = open_file(store, blob->id, O_RDWR | O_CREAT | O_EXCL);
    if (blob->file >= 0 && reserve(blob->file, (off_t)file_bytes(blob->limbs)) == 0)
        return MILU_OK;
    milu_status status = store_fail(store, errno, "create", store_name(blob->id).text);
    if (blob->file >= 0) {
        unlinkat(store->folder, store_name(blob->id).text, 0);
        close(blob->file);
    }
    return status;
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
    TRY(arena_find_gap(&store->pool, &blob->offset, arena_footprint(blob->limbs), memory));
    arena_add(&store->pool, &blob->offset, arena_footprint(blob->limbs));
    store->pool_peak = word_max(store->pool_peak, store->pool.held);
    return MILU_OK;
}

milu_status blob_create(struct store *store, struct blob **created, uint64_t limbs, bool pooled) {
    struct blob *blob = vacancy(store);
    if (!blob)
        return context_fail(store->setup.context, MILU_NO_MEMORY,
                            "more than %d stored numbers are in use", STORE_BLOBS_MAX);
    *blob = (struct blob){.limbs = limbs, .file = -1, .pooled = pooled};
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
    int file = open_file(store, id, O_RDWR);
    if (file < 0)
        return errno == ENOENT ? MILU_OK : store_fail(store, errno, "open", store_name(id).text);
    struct stat facts;
    if (fstat(file, &facts) == 0 && (uint64_t)facts.st_size == file_bytes(limbs))
        *found = vacancy(store);
    if (!*found) {
        close(file);
        return MILU_OK;
    }
    **found = (struct blob){.limbs = limbs, .id = id, .file = file, .holders = 1};
    count_file(store, limbs);
    return MILU_OK;
}

milu_status blob_sync(struct store *store, const struct blob *blob) {
    int error = store->setup.dry ? 0 : descriptor_sync(blob->file);
    return error ? store_fail(store, error, "write", store_name(blob->id).text) : MILU_OK;
}

void blob_release(struct store *store, struct blob *blob) {
    if (!blob || --blob->holders)
        return;
    if (blob->pooled) {
        arena_remove(&store->pool, &blob->offset);
        return;
    }
    store->held -= file_bytes(blob->limbs);
    if (blob->file >= 0) {
        unlinkat(store->folder, store_name(blob->id).text, 0);
        close(blob->file);
    }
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

milu_status blob_reuse(struct store *store, struct blob **reused, uint64_t limbs, bool pooled) {
    struct blob *blob = pooled ? NULL : take_spare(store);
    if (!blob)
        return blob_create(store, reused, limbs, pooled);
    *reused = blob;
    store->held -= file_bytes(blob->limbs);
    count_file(store, limbs);
    off_t bytes = (off_t)file_bytes(limbs);
    bool shorter = limbs <= blob->limbs;
    blob->limbs = limbs;
    if ((shorter ? ftruncate(blob->file, bytes) : reserve(blob->file, bytes)) == 0)
        return MILU_OK;
    return store_fail(store, errno, "create", store_name(blob->id).text);
}

void blob_spare(struct store *store, struct blob *blob) {
    if (!blob || blob->file < 0) {
        blob_release(store, blob);
        return;
    }
    blob->spare = true;
    store->spare += file_bytes(blob->limbs);
    store->held -= file_bytes(blob->limbs);
}
