/* A store holds blobs: arrays of limbs outside an engine, in a pool of host memory, in checksummed
 * files that are striped over its folders, or in both. In a dry run it touches neither, and only
 * counts their bytes. */
#ifndef MILU_STORE_STORE_H
#define MILU_STORE_STORE_H

#include "store/arena.h"
#include "store/digest.h"
#include "store/io_pool.h"
#include "store/manifest.h"
#include "store/scratch_set.h"

enum { STORE_BLOBS_MAX = ARENA_ALLOCATIONS_MAX };

struct blob {
    uint64_t limbs;
    uint64_t id;                     /* names its files, and goes into each of its checksums */
    const struct striping *striping; /* NULL unless it has files, as it never does in a dry run */
    int files[FOLDERS_MAX];
    uint64_t file_bytes; /* of all of them */
    bool pooled;         /* in the pool, and not in a file */
    uint64_t offset;     /* in the pool */
    unsigned holders;    /* a reference count */
    bool spare;          /* held only by the store, for blob_reuse */
};

struct store_setup {
    struct context *context;
    struct folders folders; /* none if there are to be no files */
    /* For a new run, in the order of its scratch_set. Zeroed, it asks for equal stripes. */
    struct striping striping;
    uint64_t pool_bytes;     /* 0 if there is to be no pool */
    uint64_t transfer_bytes; /* the size of one read or write, from store_transfer_bytes */
    bool direct;             /* bypass the page cache */
    bool dry;
};

struct store {
    struct store_setup setup;

    /* From scratch_claim or scratch_peek, and all in the order of the set. */
    struct scratch_set set;
    struct striping striping; /* of new blobs */
    int folders[FOLDERS_MAX], locks[FOLDERS_MAX];
    bool is_marked; /* the marks in the folders are this store's to remove */

    char *memory; /* of the pool */
    struct arena pool;
    uint64_t pool_peak; /* the most bytes that it has held */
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

/* The status and message for an errno, which may be 0, from a file in one of the folders. `doing`
 * completes "cannot ...". */
milu_status store_check_in(const struct store *store, unsigned folder, int error, const char *doing,
                           const char *name);

/* The same for a blob whose folder at fault is not known. */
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
    BLOB_ANYWHERE /* in the pool, unless that lacks the room and there are folders */
};

/* A new blob with one holder. Files take their disk space at once. This may move pooled blobs. */
milu_status blob_create(struct store *store, struct blob **created, uint64_t limbs,
                        enum blob_place place);

/* Holds a number of an earlier run. Gives NULL if its files are gone or have the wrong size. If
 * only some are gone, it gives NULL and sets *lacking to a folder that has none. */
milu_status blob_find(struct store *store, struct blob **found, unsigned *lacking,
                      const struct manifest_number *number);

/* The blob for a file, if it has a holder. */
struct blob *blob_held(struct store *store, uint64_t id);

milu_status blob_sync(struct store *store, const struct blob *blob);

/* The last holder removes the files. Takes NULL. */
void blob_release(struct store *store, struct blob *blob);

/* Closes its files and leaves them, for store_close. */
void blob_close(struct blob *blob);

/* As blob_create, anywhere, and blob_release. But a file is kept for the next blob_reuse, whose
 * blob starts with old contents, in any order. Overwriting a file saves the kernel allocating
 * blocks and pages of cache. */
milu_status blob_reuse(struct store *store, struct blob **reused, uint64_t limbs);
void blob_spare(struct store *store, struct blob *blob);

/* Removes spare files until they take at most `bytes`. */
void store_trim(struct store *store, uint64_t bytes);

static inline uint64_t *blob_memory(const struct store *store, const struct blob *blob) {
    return (uint64_t *)(void *)(store->memory + blob->offset);
}

/* A dry store's estimate of the traffic, for limbs that move in runs of `run_limbs`. A live store
 * counts its system calls. */
void blob_count(struct store *store, const struct blob *blob, uint64_t limbs, uint64_t run_limbs,
                bool writing);

/* The same for runs that begin and end anywhere in a page, as those of view_read and view_write. */
void blob_count_unaligned(struct store *store, const struct blob *blob, uint64_t limbs,
                          uint64_t run_limbs, bool writing);

#endif
