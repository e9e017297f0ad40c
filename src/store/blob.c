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

static unsigned files_of(const struct blob *blob) {
    return blob->striping ? blob->striping->count : 0;
}

static uint64_t bytes_in(const struct blob *blob, unsigned folder) {
    return striping_file_bytes(blob->striping, blob->id, blob->file_bytes, folder);
}

/* A blob whose files are yet to be opened. */
static struct blob blob_in_files(uint64_t id, uint64_t limbs, const struct striping *striping) {
    struct blob blob = {
        .limbs = limbs, .id = id, .striping = striping, .file_bytes = file_bytes(limbs)};
    for (unsigned folder = 0; folder < FOLDERS_MAX; folder++)
        blob.files[folder] = FILE_NONE;
    return blob;
}

static int open_file(const struct store *store, struct blob *blob, unsigned folder, unsigned mode) {
    mode |= FILE_READ | FILE_WRITE | FILE_NO_LINK | (store->setup.direct ? FILE_DIRECT : 0);
    return file_open(&blob->files[folder], store->folders[folder], store_name(blob->id).text, mode);
}

void blob_close(struct blob *blob) {
    for (unsigned folder = 0; folder < files_of(blob); folder++)
        file_close(blob->files[folder]);
}

static void remove_files(const struct store *store, struct blob *blob) {
    for (unsigned folder = 0; folder < files_of(blob); folder++)
        if (blob->files[folder] != FILE_NONE)
            path_remove(store->folders[folder], store_name(blob->id).text);
    blob_close(blob);
}

static void count_file(struct store *store, uint64_t limbs) {
    store->held += file_bytes(limbs);
    store->peak = word_max(store->peak, store->held);
    store->largest = word_max(store->largest, file_bytes(limbs));
    store_trim(store, store->peak - store->held);
}

static void count_new_file(struct store *store, uint64_t limbs) {
    count_file(store, limbs);
    store->files_peak = word_max(store->files_peak, ++store->files);
}

static int set_length(int file, uint64_t bytes, uint64_t before) {
    return bytes > before ? file_reserve(file, bytes) : file_resize(file, bytes);
}

static milu_status create_files(struct store *store, struct blob *blob) {
    *blob = blob_in_files(store->next_id++, blob->limbs, &store->striping);
    for (unsigned folder = 0; folder < files_of(blob); folder++) {
        int error = open_file(store, blob, folder, FILE_NEW);
        if (!error)
            error = set_length(blob->files[folder], bytes_in(blob, folder), 0);
        if (error) {
            remove_files(store, blob);
            return store_check_in(store, folder, error, "create", store_name(blob->id).text);
        }
    }
    return MILU_OK;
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
    *blob = (struct blob){.limbs = limbs, .pooled = pooled};
    if (pooled) {
        TRY(place_in_pool(store, blob));
    } else {
        count_new_file(store, limbs);
        if (!store->setup.dry)
            TRY(create_files(store, blob));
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

/* Sets *is_whole if every file is there, and has its length. */
static milu_status open_files(struct store *store, struct blob *blob, bool *is_whole,
                              unsigned *lacking) {
    unsigned present = 0, sized = 0, absent = 0;
    for (unsigned folder = 0; folder < files_of(blob); folder++) {
        int error = open_file(store, blob, folder, 0);
        if (error == ENOENT) {
            absent = folder;
            continue;
        }
        TRY(store_check_in(store, folder, error, "open", store_name(blob->id).text));
        struct file_info info;
        present++;
        sized += file_info(&info, blob->files[folder]) == 0 && info.bytes == bytes_in(blob, folder);
    }
    if (present && present < files_of(blob))
        *lacking = absent;
    *is_whole = sized == files_of(blob);
    return MILU_OK;
}

milu_status blob_find(struct store *store, struct blob **found, unsigned *lacking,
                      const struct manifest_number *number) {
    struct blob *held = blob_held(store, number->file);
    *found = held && held->limbs == number->limbs ? held : NULL;
    if (held) {
        held->holders += held == *found;
        return MILU_OK;
    }
    struct blob blob = blob_in_files(number->file, number->limbs,
                                     number->striped ? &store->striping : &striping_none);
    bool is_whole = false;
    milu_status status = open_files(store, &blob, &is_whole, lacking);
    *found = is_whole ? unused_blob(store) : NULL;
    if (!*found) {
        blob_close(&blob);
        return status;
    }
    blob.holders = 1;
    **found = blob;
    count_new_file(store, blob.limbs);
    return MILU_OK;
}

/* All the drives start to write before the first is waited for. */
milu_status blob_sync(struct store *store, const struct blob *blob) {
    for (unsigned folder = 1; folder < files_of(blob); folder++)
        file_write_behind(blob->files[folder]);
    for (unsigned folder = 0; folder < files_of(blob); folder++)
        TRY(store_check_in(store, folder, file_sync(blob->files[folder]), "write",
                           store_name(blob->id).text));
    return MILU_OK;
}

void blob_release(struct store *store, struct blob *blob) {
    if (!blob || --blob->holders)
        return;
    if (blob->pooled) {
        arena_remove(&store->pool, &blob->offset);
        return;
    }
    store->held -= file_bytes(blob->limbs);
    store->files--;
    remove_files(store, blob);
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
    struct blob before = *blob;
    blob->limbs = limbs;
    blob->file_bytes = file_bytes(limbs);
    for (unsigned folder = 0; folder < files_of(blob); folder++) {
        int error =
            set_length(blob->files[folder], bytes_in(blob, folder), bytes_in(&before, folder));
        TRY(store_check_in(store, folder, error, "create", store_name(blob->id).text));
    }
    return MILU_OK;
}

void blob_spare(struct store *store, struct blob *blob) {
    if (!blob || !blob->striping) {
        blob_release(store, blob);
        return;
    }
    blob->spare = true;
    store->spare += file_bytes(blob->limbs);
    store->held -= file_bytes(blob->limbs);
}

static bool is_estimated(const struct store *store, const struct blob *blob) {
    return store->setup.dry && blob && !blob->pooled;
}

void blob_count(struct store *store, const struct blob *blob, uint64_t limbs, uint64_t run_limbs,
                bool writing) {
    if (!is_estimated(store, blob) || !limbs)
        return;
    run_limbs = word_min(run_limbs, store->setup.transfer_bytes / sizeof(uint64_t));
    const struct striping *striping = &store->striping;
    /* The end of each stripe cuts a run in two. */
    uint64_t cuts = striping->count == 1
                        ? 0
                        : limbs / PAGE_LIMBS * striping->count / striping_round_pages(striping);
    traffic_add(&store->moved,
                traffic_of(limbs * sizeof(uint64_t), ceil_div(limbs, run_limbs) + cuts, writing));
}

/* A run touches one more page than it fills, on average. To write it, the pages at its two ends are
 * read and written back, each in a transfer of its own. */
void blob_count_unaligned(struct store *store, const struct blob *blob, uint64_t limbs,
                          uint64_t run_limbs, bool writing) {
    if (!is_estimated(store, blob))
        return;
    uint64_t runs = ceil_div(limbs, run_limbs), ends = writing ? 2 * runs : 0;
    blob_count(store, blob, limbs, run_limbs, writing);
    traffic_add(&store->moved, traffic_of(runs * PAGE_BYTES, ends, writing));
    traffic_add(&store->moved, traffic_of(ends * PAGE_BYTES, ends, false));
}
