/* The number table: what an engine does to big natural numbers, wherever it keeps them.
 *
 * A number is a fixed count of 64-bit limbs, least significant first, and may have leading zeros.
 * No size depends on a value. So calls can be queued, and a run can be planned by making the same
 * calls on a dry engine, which only counts memory. Callers go through engine/number.h. */
#ifndef MILU_ENGINE_ENGINE_H
#define MILU_ENGINE_ENGINE_H

#include "base/link.h"
#include "base/tuning.h"
#include "engine/hypergeometric.h"
#include "engine/radix.h"
#include "store/arena.h"
#include "store/traffic.h"

/* Enough for the powers of ten and for three numbers a level of the deepest recursion. */
enum { ENGINE_NUMBERS_MAX = 256 };

struct number {
    uint64_t limbs;
    uint64_t place;     /* the engine's own: where the limbs are */
    uint64_t *borrowed; /* a caller's limbs that an in_place engine works on, or NULL */
    unsigned holders;   /* 0 unless it is handed out */
    bool placed;        /* `create` succeeded */
    struct team team;   /* the ranks that it is cut among: see engine/team.h */
};

struct slice {
    struct number *number;
    uint64_t first, count;
};

/* value * word * B^shift. A slice of no number stands for 1. */
struct addend {
    struct slice value;
    uint64_t word, shift;
};

/* A node of level j has leaf_digits * 2^j digits, and power[j] is the stored power for that count.
 */
struct radix_tree {
    uint64_t leaf_digits;
    struct number *power[RADIX_LEVELS_MAX];
};

/* Takes ASCII digits in host memory, in order, on the thread that called the engine. */
struct digit_stream {
    milu_status (*put)(void *self, char *digits, uint64_t count);
    void *self;
};

struct engine;

/* A dry engine gets only create, release, multiply, sum_terms, convert, merge_words and close.
 * No result overlaps an operand. A call that fails sets the context's message. */
struct engine_table {
    milu_status (*create)(struct engine *engine, struct number *number);
    void (*release)(struct engine *engine, struct number *number);
    milu_status (*store)(struct engine *engine, struct slice to, const uint64_t *limbs);
    milu_status (*load)(struct engine *engine, uint64_t *limbs, struct slice from);

    /* May be NULL. Makes stores and loads faster for some memory from host_map, which it
     * overwrites, and which must outlive the engine. */
    void (*pin)(struct engine *engine, void *memory, uint64_t bytes);

    /* These three are NULL unless the numbers lie beyond a bus. `transfer` begins a store or a
     * load, and `transferred` ends all that have begun. They wait only for the calls before the
     * last `mark`, and run beside later sums and products, which must not need those limbs. */
    milu_status (*mark)(struct engine *engine);
    milu_status (*transfer)(struct engine *engine, struct slice slice, uint64_t *limbs, bool loads);
    milu_status (*transferred)(struct engine *engine);

    /* result = a + b or a - b, modulo B^(its limbs) */
    milu_status (*combine)(struct engine *engine, struct number *result, struct addend a,
                           struct addend b, bool subtract);

    /* Uses whatever memory is free to share transforms between the results. */
    milu_status (*multiply)(struct engine *engine, struct number *const *results, uint64_t *below,
                            const struct slice *operands, const struct product_shape *shape);

    milu_status (*residue)(struct engine *engine, uint64_t *residue, struct slice of);

    /* The sums of whole units of terms, less terms_removed_bits. The factor is none, or one that
     * they suit. Those that the series does not keep are NULL, and P may be. */
    milu_status (*sum_terms)(struct engine *engine, struct number *const *sums,
                             struct term_range terms, struct common_factor factor);

    /* May be NULL. Lowers `most` until sum_terms has room for that many of any of the terms. */
    uint64_t (*fit_terms)(struct engine *engine, struct term_range terms, uint64_t most);

    /* Streams the digits of a node of the given level, and may overwrite the node. */
    milu_status (*convert)(struct engine *engine, const struct digit_stream *stream,
                           struct number *node, const struct radix_tree *tree, unsigned level);

    /* NULL unless the engine holds all its numbers itself. Makes a node of the given level from at
     * most as many words in base WORD_POWER as it has limbs. */
    milu_status (*merge_words)(struct engine *engine, struct number *node, struct number *words,
                               const struct radix_tree *tree, unsigned level);

    /* These three let the engine hold one rank's parts of a distributed one.
     *
     * `address` gives NULL for a number that is not in the memory where the engine computes.
     * `copy` queues a copy of limbs between such addresses, those of any card and the host's. From
     * NULL it writes one run of zeros. `reserve` puts a number that has just been created there,
     * and frees workspace beside it. */
    uint64_t *(*address)(struct engine *engine, struct number *number);
    milu_status (*copy)(struct engine *engine, struct strided_copy copy);
    milu_status (*reserve)(struct engine *engine, struct number *number, uint64_t workspace_bytes);

    /* Only a distributed engine has this: see number_part. */
    struct number *(*part)(struct engine *engine, struct number *number);

    /* Returns once all queued work is done. */
    milu_status (*wait)(struct engine *engine);
    void (*close)(struct engine *engine);
};

/* What an engine is opened with. */
struct engine_setup {
    struct context *context;
    struct tuning tuning;
    uint64_t product_limbs; /* no cyclic_length will be larger */
    uint64_t capacity;      /* bytes for numbers and workspace */
    bool dry;               /* holds nothing, and may pass its capacity */
};

/* What calls would take, as a dry engine adds it up. */
struct engine_cost {
    double seconds; /* by the back end's model, without the time of any disk */
    double bus_bytes;
    double sent_bytes, exchanges; /* to other ranks; a live engine counts these two as well */
};

/* A call that a dry engine has counted, and the bytes of numbers that it held then. */
enum { ENGINE_DRY_CALLS = 256 };
struct engine_dry_call {
    uint64_t digest, held;
    struct engine_cost cost;
};

/* The first member of each engine's own struct. */
struct engine {
    const struct engine_table *table;
    struct engine_setup setup;

    uint64_t bulk_terms;  /* most terms of weight 1 for sum_terms */
    uint64_t bulk_digits; /* most digits for convert and merge_words */
    uint64_t leaf_digits; /* most digits in a leaf of the radix tree */
    uint64_t leaf_words;  /* the same in words, for merge_words */
    uint64_t limbs_max;   /* of one number; 0 for no limit */

    bool in_place; /* works on a caller's limbs where they are: see number_input */
    /* The owner of an in_place engine may set this to learn that a larger one would be faster.
     * `multiply` then takes no leaner method, and a call that lacks room returns MILU_NO_MEMORY
     * without a message. */
    bool fastest_only;

    struct arena arena;  /* where the numbers are, for an engine that uses engine/arena.h */
    uint64_t peak;       /* the most bytes of numbers and workspace at once */
    uint64_t host_bytes; /* host memory outside the capacity: tables, stacks, buffers */
    struct engine_cost cost;

    /* Set by an engine that spills: its count of the traffic to and from files. Where a number
     * lives then depends on every earlier call, so a dry one gets them all but load and wait. */
    struct traffic *moved;

    /* Set by a distributed engine, of which a dry one also gets all those calls. */
    struct link *link;
    struct engine *local; /* holds this rank's parts */
    struct team team;     /* that makes the calls at present */

    struct engine_dry_call already_counted[ENGINE_DRY_CALLS]; /* engine/number.c's own */

    milu_status status; /* the first failure */
    struct number numbers[ENGINE_NUMBERS_MAX];
};

#endif
