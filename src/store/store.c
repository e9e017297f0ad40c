#include "store/store.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/os/machine.h"
#include "base/os/mapping.h"
#include "store/pages.h"
#include "store/stream.h"

#define NAME_FORMAT "milu-%016" PRIx64 ".limbs"

uint64_t store_transfer_bytes(uint64_t memory) {
    return word_min(word_max(memory / 512 / PAGE_BYTES, 8), 1024) * PAGE_BYTES;
}

uint64_t store_chunks_bytes(const struct store_setup *setup) {
    return setup->transfer_bytes * STREAM_BUFFERS * STREAM_TRANSFERS;
}

uint64_t store_host_bytes(const struct store_setup *setup) {
    return sizeof(struct store) + store_chunks_bytes(setup) +
           io_pool_bytes(io_channels_for(setup->context, setup->folders.count),
                         setup->transfer_bytes);
}

static milu_status allocate_buffers(struct store *store) {
    const struct store_setup *setup = &store->setup;
    /* Random, so that no page left over from another run can pass as one of this run's. */
    int error = machine_random(&store->next_id);
    if (error)
        return context_fail(setup->context, MILU_IO, "cannot name scratch files: %s; try again",
                            strerror(error));
    if (setup->pool_bytes)
        TRY(host_map(setup->context, (void **)&store->memory, setup->pool_bytes));
    TRY(host_map(setup->context, (void **)&store->chunks, store_chunks_bytes(setup)));
    return io_pool_start(&store->io_pool, setup->context,
                         io_channels_for(setup->context, setup->folders.count),
                         setup->transfer_bytes);
}

milu_status store_open(struct store **opened, const struct store_setup *setup) {
    struct store *store = *opened = calloc(1, sizeof *store);
    if (!store)
        return memory_limit_refused(setup->context, sizeof *store);
    store->setup = *setup;
    store->set = scratch_set_as_given(&setup->folders);
    store->striping = setup->striping.count ? setup->striping : striping_none;
    for (unsigned i = 0; i < FOLDERS_MAX; i++)
        store->folders[i] = store->locks[i] = FILE_NONE;
    store->hash = digest_for(setup->context->isa);
    milu_status status = setup->dry ? MILU_OK : allocate_buffers(store);
    if (status != MILU_OK) {
        store_close(store);
        *opened = NULL;
    }
    return status;
}

void store_close(struct store *store) {
    if (!store)
        return;
    io_pool_stop(&store->io_pool);
    for (struct blob *blob = store->blobs; blob < store->blobs + STORE_BLOBS_MAX; blob++)
        if (blob->holders)
            blob_close(blob);
    host_unmap(store->memory, store->setup.pool_bytes);
    host_unmap(store->chunks, store_chunks_bytes(&store->setup));
    free(store);
}

static milu_status fail_file(struct context *context, int error, const char *doing,
                             const char *file) {
    if (error == EBADMSG)
        return context_fail(context, MILU_IO,
                            "%s is damaged; test the disk, then run the same command to resume",
                            file);
    bool full = file_error_is_full(error);
    return context_fail(context, full ? MILU_NO_MEMORY : MILU_IO,
                        "cannot %s %s: %s; %s, then run the same command to resume", doing, file,
                        strerror(error), full ? "make room" : "check the disk");
}

milu_status store_check_in(const struct store *store, unsigned folder, int error, const char *doing,
                           const char *name) {
    if (!error)
        return MILU_OK;
    struct path file = path_format("%s/%s", folders_path(&store->set.folders, folder).text, name);
    return fail_file(store->setup.context, error, doing, file.text);
}

milu_status store_check(const struct store *store, int error, const char *doing, const char *name) {
    if (!error || store->set.folders.count == 1)
        return store_check_in(store, 0, error, doing, name);
    struct path file = path_format("%s in %s", name, folders_text(&store->set.folders).text);
    return fail_file(store->setup.context, error, doing, file.text);
}

milu_status store_poll_channel(struct store *store, struct io_channel *channel) {
    int error = channel->error;
    traffic_add(&store->moved, channel->moved);
    store->unreadable |= error && error != EBADMSG;
    channel->error = 0;
    channel->moved = (struct traffic){0};
    return error ? store_check_in(store, channel->folder, error, channel->doing,
                                  store_name(channel->file).text)
                 : MILU_OK;
}

milu_status store_poll(struct store *store) {
    milu_status status = context_poll(store->setup.context);
    for (int i = 0; i < store->io_pool.count; i++) {
        milu_status found = store_poll_channel(store, &store->io_pool.channels[i]);
        status = found == MILU_OK ? status : found;
    }
    return status;
}

struct store_name store_name(uint64_t id) {
    struct store_name name;
    snprintf(name.text, sizeof name.text, NAME_FORMAT, id);
    return name;
}

bool store_parse_name(uint64_t *id, const char *name) {
    const char *dash = strchr(name, '-');
    *id = dash ? strtoull(dash + 1, NULL, 16) : 0;
    return strcmp(name, store_name(*id).text) == 0;
}
