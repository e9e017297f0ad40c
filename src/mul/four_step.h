/* Bailey's four-step transform, for a product too large for the place where it is computed. These
 * are its steps, on memory that the caller owns: the host's, or that of the table's own device.
 * Between the steps the caller transposes: by reading and writing files, say, or by an exchange
 * between ranks.
 *
 * Numbers are cut into coefficients of `bits` bits, which fill a rows x columns matrix row after
 * row. So a row stands for four_step_limbs(layout, columns) adjacent limbs. A *panel* is some
 * adjacent columns of every row: it covers one *run* of limbs in each row. The caller
 *
 *   1. takes every panel of every operand through `forward`, for every prime;
 *   2. takes every row of every prime through `convolve`, which turns operands into results;
 *   3. takes every panel of every result through `backward`.
 *
 * Within a step no call needs another, so they may be shared out in any way. What a run carries out
 * is to be added at the start of the next one, by `backward` or by the caller. That of the very
 * last run is dropped: it is zero unless the shape is wrapped. The caller cuts out the windows.
 *
 * Elements are opaque, and the caller only moves them between the steps. Buffers start on 64-byte
 * boundaries. A step fails with its message in the context, for instance when that is cancelled. */
#ifndef MILU_MUL_FOUR_STEP_H
#define MILU_MUL_FOUR_STEP_H

#include "base/context.h"
#include "mul/shape.h"

enum { FOUR_STEP_CARRY_LIMBS = 3, FOUR_STEP_PRIMES_MAX = 8, FOUR_STEP_ROW_LEVELS_MAX = 23 };

enum { FOUR_STEP_PACK_BYTES = 4096 };

struct four_step_carry {
    uint64_t limb[FOUR_STEP_CARRY_LIMBS];
};

struct four_step_layout {
    struct product_shape shape; /* a matrix holds the cyclic_length of each result */
    uint64_t rows, columns;
    uint64_t grain; /* divides the columns and the edges of every panel; a multiple of 512 */
    uint64_t width; /* of the widest panel */
    unsigned primes, bits, element_bytes;
    int threads;
    unsigned buffers;
    uint64_t workspace_bytes; /* on the host */
    uint64_t device_bytes;    /* that must be free in the engine that the table was opened with */
};

struct four_step_call {
    void *state; /* from the table's `open` */
    struct context *context;
    const struct four_step_layout *layout;
    void *workspace; /* keeps nothing between steps */
};

struct four_step_panel {
    uint64_t column, width;
};

/* A panel's elements for one prime. Each row starts `pitch` elements after the one before, so they
 * may lie in a buffer of their own or in a whole matrix. */
struct four_step_elements {
    void *start;
    uint64_t pitch;
};

struct four_step_table {
    /* Makes what the other members share, such as twiddles, and gives its bytes of host memory. A
     * table for a device works through `engine`, which is of its back end and must outlive it. */
    milu_status (*open)(void **state, uint64_t *host_bytes, struct context *context, void *engine);
    void (*close)(void *state);

    /* A layout with few rows and wide panels, for which the workspace and `buffers` times
     * four_step_buffer_bytes fit in `memory` bytes. False if there is none. */
    bool (*plan)(struct four_step_layout *layout, void *state, const struct product_shape *shape,
                 int threads, unsigned buffers, uint64_t memory);

    /* The same in two steps, for a caller that chooses. The first gives the best matrix of 2^levels
     * rows, which depends on no device's size or instruction set. The second takes its width and
     * threads, and fills in the bytes. Each is false if that is impossible. */
    bool (*arrange)(struct four_step_layout *layout, void *state, const struct product_shape *shape,
                    unsigned levels);
    bool (*measure)(struct four_step_layout *layout, void *state);

    /* Splits, reduces and transforms the columns into elements[prime], for primes `first` to `last`
     * - 1. `limbs` holds the runs of the first `runs` rows, one after another. The others are zero.
     */
    milu_status (*forward)(const struct four_step_call *call,
                           const struct four_step_elements elements[], const uint64_t *limbs,
                           uint64_t runs, struct four_step_panel panel, unsigned first,
                           unsigned last);

    /* rows[i] holds `count` rows of operand i from `row` on, and receives those of result i. */
    milu_status (*convolve)(const struct four_step_call *call, void *const rows[], uint64_t row,
                            uint64_t count, unsigned prime);

    /* Gives the run of every row from elements[prime], which it may overwrite. carries[row] is
     * added to a run and replaced by what the run carries out. It must be zero for limbs on a card.
     */
    milu_status (*backward)(const struct four_step_call *call, uint64_t *limbs,
                            struct four_step_carry carries[],
                            const struct four_step_elements elements[],
                            struct four_step_panel panel);

    /* These two may be NULL. They give `count` elements a shorter form for files, in which every
     * `pack_elements` of them, and the rest, take FOUR_STEP_PACK_BYTES. The count is a multiple of
     * 128. Any thread may call them, even during a step. */
    void (*pack)(const struct four_step_call *call, uint64_t *packs, const void *elements,
                 uint64_t count, unsigned prime);
    void (*unpack)(const struct four_step_call *call, void *elements, const uint64_t *packs,
                   uint64_t count);
    uint64_t pack_elements;
};

/* The limbs that `columns` coefficients stand for. `columns` is a multiple of 64. */
static inline uint64_t four_step_limbs(const struct four_step_layout *layout, uint64_t columns) {
    return columns / 64 * layout->bits;
}

/* The matrix of one operand for one prime. */
static inline uint64_t four_step_plane_bytes(const struct four_step_layout *layout) {
    return layout->rows * layout->columns * layout->element_bytes;
}

/* The caller's buffers for step 2: a row for each operand or result. */
static inline uint64_t four_step_row_buffer_bytes(const struct four_step_layout *layout) {
    return product_arrays(&layout->shape) * layout->columns * layout->element_bytes;
}

/* Those for step 3, which cover step 1: a panel for each prime, its limbs and its carries. */
static inline uint64_t four_step_panel_buffer_bytes(const struct four_step_layout *layout,
                                                    uint64_t width) {
    return layout->rows *
           (width * layout->primes * layout->element_bytes +
            four_step_limbs(layout, width) * sizeof(uint64_t) + sizeof(struct four_step_carry));
}

static inline uint64_t four_step_buffer_bytes(const struct four_step_layout *layout) {
    return word_max(four_step_row_buffer_bytes(layout),
                    four_step_panel_buffer_bytes(layout, layout->width));
}

#endif
