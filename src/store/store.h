/* A store holds blobs: arrays of limbs outside an engine, in a pool of host memory, in checksummed
 * files of one folder, or in both. In a dry run it touches neither, and only counts their bytes. */
#ifndef MILU_STORE_STORE_H
#define MILU_STORE_STORE_H

#include "base/folders.h"
#include "store/arena.h"
#include "store/digest.h"
#include "store/io_pool.h"

enum { STORE_BLOBS_MAX = ARENA_ALLOCATIONS_MAX };

struct blob {
    uint64_t limbs;
    uint64_t id; /* names the file, and goes into each of its checksums */
    int file;
    bool pooled;      /* in the pool, and not in a file */
    uint64_t offset;  /* in the pool */
    unsigned holders; /* a reference count */
    bool spare;       /* held only by the store, for blob_reuse */
};

struct store_setup {
    struct context *context;
    struct folders folders;  /* none if there are to be no files */
    uint64_t pool_bytes;     /* 0 if there is to be no pool */
    uint64_t transfer_bytes; /* the size of one read or write, from store_transfer_bytes */
    bool direct;             /* bypass the page cache */
    bool dry;
};

struct store {
    struct store_setup setup;
    char *memory; /* of the pool */
    struct arena pool;
    uint64_t pool_peak; /* the most bytes that it has held */
    int folder, lock;   /* from scratch_claim */
    uint64_t next_id;
    digest_function *hash;
    struct io_pool io_pool;
    uint64_t *chunks; /* the buffers of store/stream.c */

    uint64_t held, peak, largest; /* bytes of files in use: now, at most, and of one */
    uint64_t spare;             /* bytes of spare files; with those in use, never above the peak */
    uint64_t files, files_peak; /* blobs in files: now, and at most */
    struct traffic moved;
    bool unreadable; /* the system refused a transfer, which says nothing of the data */
    struct blob blobs[STORE_BLOBS_MAX];
};

struct store_name {
    char text[32];
};

/* A size of transfers that suits a process with so much memory. */
uint64_t store_transfer_bytes(uint64_t memory);

/* What a store takes of host memory besides its pool, and the part of that in its `chunks`. */
uint64_t store_host_bytes(const struct store_setup *setup);
uint64_t store_chunks_bytes(const struct store_setup *setup);

milu_status store_open(struct store **opened, const struct store_setup *setup);

/* Leaves the files that are still held. Takes NULL. */
void store_close(struct store *store);

/* A transfer that failed since the last poll, or a cancellation. None may be under way. */
milu_status store_poll(struct store *store);

/* The same for one channel, whatever the others are doing. */
milu_status store_poll_channel(struct store *store, struct io_channel *channel);

/* The status and message for an errno, which may be 0, from a file of the folder. `doing` completes
 * "cannot ...". */
milu_status store_check(const struct store *store, int error, const char *doing, const char *name);

struct store_name store_name(uint64_t id);

/* False if the name is not that of a number file. */
bool store_parse_name(uint64_t *id, const char *name);

/* What a blob takes of the pool. Gaps are then wide enough for threads to share a move over one. */
static inline uint64_t store_pool_footprint(const struct store *store, uint64_t limbs) {
    return word_round_up(limbs * sizeof(uint64_t), store->setup.transfer_bytes);
}

static inline uint64_t store_pool_room(const struct store *store) {
    return arena_free_bytes(&store->pool, store->setup.pool_bytes);
}

enum blob_place {
    BLOB_IN_FILE,
    BLOB_ANYWHERE /* in the pool, unless that lacks the room and there is a folder */
};

/* A new blob with one holder. A file takes its disk space at once. This may move pooled blobs. */
milu_status blob_create(struct store *store, struct blob **created, uint64_t limbs,
                        enum blob_place place);

/* Holds a file of an earlier run. Gives NULL if it is missing or has the wrong size. */
milu_status blob_find(struct store *store, struct blob **found, uint64_t id, uint64_t limbs);

/* The blob for a file, if it has a holder. */
struct blob *blob_held(struct store *store, uint64_t id);

milu_status blob_sync(struct store *store, const struct blob *blob);

/* The last holder removes the file. Takes NULL. */
void blob_release(struct store *store, struct blob *blob);

/* As blob_create, anywhere, and blob_release. But a file is kept for the next blob_reuse, whose
 * blob starts with old contents. Overwriting a file saves the kernel allocating blocks and pages of
 * cache. */
milu_status blob_reuse(struct store *store, struct blob **reused, uint64_t limbs);
void blob_spare(struct store *store, struct blob *blob);

/* Removes spare files until they take at most `bytes`. */
void store_trim(struct store *store, uint64_t bytes);

static inline uint64_t *blob_memory(const struct store *store, const struct blob *blob) {
    return (uint64_t *)(void *)(store->memory + blob->offset);
}

/* A dry store's estimate of the traffic, for limbs that move in runs of `run_limbs`. A live store
 * counts its system calls. */
static inline void blob_count(struct store *store, const struct blob *blob, uint64_t limbs,
                              uint64_t run_limbs, bool writing) {
    run_limbs = word_min(run_limbs, store->setup.transfer_bytes / sizeof(uint64_t));
    if (store->setup.dry && blob && !blob->pooled && limbs)
        traffic_add(&store->moved,
                    traffic_of(limbs * sizeof(uint64_t), ceil_div(limbs, run_limbs), writing));
}

#endif
