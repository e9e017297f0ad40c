/* What the parts of the distributed engine share.
 *
 * The ranks must choose the same methods without asking each other, so every choice rests on sizes
 * and on the sharing_setup alone. The first failure, of the link too, stays in the local engine. */
#ifndef MILU_ENGINE_DISTRIBUTED_STATE_H
#define MILU_ENGINE_DISTRIBUTED_STATE_H

#include "engine/distributed/distributed.h"
#include "engine/team.h"
#include "mul/four_step.h"

/* A slice of a local number that goes to a rank, or comes from it. That may be this rank. */
struct segment {
    unsigned peer;
    struct slice slice;
};

enum direction { SEND, RECEIVE };

struct exchange {
    struct side {
        struct segment *segments; /* by rising peer */
        struct parcel *parcels;
        size_t count, room; /* of segments, and for either */
        bool is_staged;
    } side[2];
    uint64_t *staging; /* host memory for sides that the link cannot reach where they are */
    uint64_t staging_limbs;
    struct link_exchange linked;
    bool is_under_way;
};

/* What one part of a number passes on to the next: signed, in two's complement. */
enum { CARRY_LIMBS = FOUR_STEP_CARRY_LIMBS + 1 };
struct carry {
    uint64_t limb[CARRY_LIMBS];
};

enum { BOUNCE_LIMBS = 1 << 15 };

struct distributed {
    struct engine engine;
    struct engine *local;
    const struct backend *backend;
    struct sharing_setup sharing;
    void *four_step_state;
    uint64_t
        piece_limbs; /* that a rank sends or receives in one exchange, where there is a choice */

    struct number *part[ENGINE_NUMBERS_MAX]; /* by handle; NULL until it is first used */
    struct exchange exchange[LINK_SLOTS];
    uint64_t staging_bytes; /* that engine.host_bytes allows for */
    struct carry *gathered; /* one for each rank, for any small gather */
    uint64_t bounce[BOUNCE_LIMBS];
};

static inline unsigned own_rank(const struct distributed *dist) {
    return dist->engine.link->rank;
}

static inline bool is_live(const struct distributed *dist) {
    return engine_live(dist->local);
}

static inline bool is_on_host(const struct distributed *dist) {
    return !dist->backend->start;
}

/* Limbs [first, last) of something. It is empty unless first < last. */
struct span {
    uint64_t first, last;
};

static inline struct span span_within(struct span a, struct span b) {
    uint64_t first = word_max(a.first, b.first);
    return (struct span){first, word_max(first, word_min(a.last, b.last))};
}

static inline uint64_t span_limbs(struct span span) {
    return span.last - span.first;
}

static inline struct span span_of_slice(struct slice slice) {
    return (struct span){slice.first, slice.first + slice.count};
}

static inline struct span span_of_part(struct partition partition, unsigned rank) {
    return (struct span){partition_start(partition, rank), partition_start(partition, rank + 1)};
}

/* local.c: slices of the local engine's numbers, wherever those are. */

/* NULL if the limbs are not in the memory where that engine computes. It holds until a number is
 * created or placed. */
uint64_t *local_address(struct distributed *dist, struct slice slice);

/* A new number that has its place already, so that writing to it moves no other. */
struct number *local_create(struct distributed *dist, uint64_t limbs);

/* A new number that has an address, with so many bytes of workspace free beside it. */
struct number *local_buffer(struct distributed *dist, uint64_t limbs, uint64_t workspace_bytes);

/* From a slice of the same length, or of no number for zeros. */
void local_copy(struct distributed *dist, struct slice to, struct slice from);

/* Adds a carry at the lowest limb of a slice, and returns what that carries out. */
struct carry local_add_carry(struct distributed *dist, struct slice to, struct carry carry);

/* The same for each of `count` long runs that make up a slice of a buffer. */
void local_add_carries(struct distributed *dist, struct slice runs, uint64_t count,
                       struct carry *carries);

/* For a dry engine: a pass over the slice, which may be in a file. */
void local_count_pass(struct distributed *dist, struct slice slice, bool writing);

/* exchange.c: all-to-alls between the local engines of the team. */

/* Segments come in the same order on both sides. Empty ones are passed over. */
void exchange_add(struct distributed *dist, unsigned slot, enum direction direction, unsigned peer,
                  struct slice slice);

/* No number may be created or placed in between. Finishing an idle slot does nothing. */
void exchange_start(struct distributed *dist, unsigned slot);
void exchange_finish(struct distributed *dist, unsigned slot);

/* For a dry engine: some exchanges in which this rank sends so many limbs in all, and in none of
 * which it sends or receives more than `most`. */
void exchange_count(struct distributed *dist, uint64_t exchanges, uint64_t limbs, uint64_t most);

/* Fills dist->gathered with a carry, or anything no longer, from each rank of the team. */
void exchange_gather(struct distributed *dist, const void *own, size_t bytes);

/* Returns false if the link still has the memory of an exchange. */
bool exchange_close(struct distributed *dist);

/* parts.c: numbers, as far as they are on this rank. */

/* This rank's limbs of a span of a number. It is empty, and has no number, if there are none. */
struct slice part_slice(struct distributed *dist, struct number *number, struct span span);

/* Makes a local number this rank's part. Takes NULL. */
void part_set(struct distributed *dist, struct number *number, struct number *local);

/* Moves the limbs of a slice to where they would lie as limbs `at` and up of a number with the
 * given partition. Returns those that this rank would have, with a hold on their local number. */
struct slice part_fetch(struct distributed *dist, struct slice from, struct partition to,
                        uint64_t at);

/* Adds what each part of a number carries out to the next, until nothing is carried. */
void part_pass_carries(struct distributed *dist, struct number *number, struct carry out);

milu_status distributed_combine(struct engine *engine, struct number *result, struct addend a,
                                struct addend b, bool subtract);

/* distributed.c */

/* Ends a call: takes over the local engine's costs, and returns its status. */
milu_status distributed_status(struct distributed *dist);

/* For work that the team's first rank does alone. There, the first gives all of a slice, with a
 * hold on its local number, and the second takes the local number that has been made. */
struct slice leader_fetch(struct distributed *dist, struct slice from);
void leader_deliver(struct distributed *dist, struct number *result, struct number *made);

/* multiply.c */

milu_status distributed_multiply(struct engine *engine, struct number *const *results,
                                 uint64_t *below, const struct slice *operands,
                                 const struct product_shape *shape);

#endif
