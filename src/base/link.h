/* How the ranks of one job talk: by the collective operations of MPI, whether the ranks are MPI's
 * or threads of one process. */
#ifndef MILU_BASE_LINK_H
#define MILU_BASE_LINK_H

#include <stddef.h>

#include "base/context.h"
#include "base/strided_copy.h"

/* Some neighbouring ranks: all of them, or a half of a team. */
struct team {
    unsigned first, size;
};

/* The lower (0) or upper (1) half of two or more ranks. */
static inline struct team team_half(struct team team, unsigned side) {
    unsigned lower = (team.size + 1) / 2;
    return side ? (struct team){team.first + lower, team.size - lower}
                : (struct team){team.first, lower};
}

static inline bool team_has(struct team team, unsigned rank) {
    return rank - team.first < team.size;
}

/* Limbs for another rank, or the place for limbs from it. */
struct parcel {
    unsigned peer;
    uint64_t *limbs;
    uint64_t count;
};

/* By rising peer. */
struct parcels {
    struct parcel *of;
    size_t count;
};

/* An all-to-all. What one rank sends another has the length that the other expects.
 *
 * Between processes, each side has at most one parcel for each other rank, and all of them lie
 * within 2^31 limbs of host memory. Within a process parcels may lie anywhere, on any card too, and
 * may be cut differently on the two sides: the receiver fetches them with `copy` and then calls
 * `copied`. */
struct link_exchange {
    struct team team;
    struct parcels sends, receives;
    milu_status (*copy)(void *self, struct strided_copy copy);
    milu_status (*copied)(void *self);
    void *self;
};

/* That may be under way at once, each in a slot of its own. */
enum { LINK_SLOTS = 2 };

struct link;

/* All the ranks of a team make the same calls in the same order. A call fails with MILU_CANCELLED
 * once the job is stopped. After a failure of any kind that the other ranks do not share, a rank
 * must make no call but `abandon`. */
struct link_table {
    /* `all` receives the bytes of each rank in turn. */
    milu_status (*gather)(struct link *link, struct team team, void *all, const void *own,
                          size_t bytes);
    milu_status (*broadcast)(struct link *link, struct team team, void *data, size_t bytes,
                             unsigned from);

    /* The exchange and its parcels must stay as they are in between. */
    milu_status (*start)(struct link *link, unsigned slot, const struct link_exchange *exchange);
    milu_status (*finish)(struct link *link, unsigned slot);

    /* Gives up any exchange that is under way. False if its memory may still be written to, and so
     * must never be freed. */
    bool (*abandon)(struct link *link);
};

/* One rank's end, as the first member of an implementation's own struct. */
struct link {
    const struct link_table *table;
    struct context *context;
    unsigned rank, ranks;
    unsigned machine_ranks; /* that share this one's memory and disks, itself included */
    bool is_with_first;     /* rank 0 is one of those */
    bool in_process;        /* the ranks are threads */
    bool failure_is_shared; /* the latest link_agree failed, so no rank need be told */
    char name[300];         /* for messages, such as "rank 3 on node2" */
};

/* The calls below are for all the ranks of a job. They take NULL for a job that has only one. */

static inline unsigned link_rank(const struct link *link) {
    return link ? link->rank : 0;
}

static inline unsigned link_ranks(const struct link *link) {
    return link ? link->ranks : 1;
}

/* Gives an array of every rank's bytes, for the caller to free; NULL after a failure. */
milu_status link_gather(struct context *context, struct link *link, void **all, const void *own,
                        size_t bytes);
milu_status link_broadcast(struct link *link, void *data, size_t bytes, unsigned from);

/* Replaces a value by the largest, the smallest or the sum of all the ranks'. */
enum link_reduction { LINK_MAX, LINK_MIN, LINK_SUM };
milu_status link_reduce(struct link *link, uint64_t *value, enum link_reduction reduction);

/* Returns once every rank has called it. */
milu_status link_barrier(struct link *link);

/* Gives every rank the status and the message of the first whose `status` is a failure. */
milu_status link_agree(struct link *link, milu_status status);

#endif
