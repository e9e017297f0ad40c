/* Roots are multiplied up in long double and rounded once, which is nearly as accurate as a sine
 * and cosine for each and much cheaper. */
#include "mul/cpu/fft/tables.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "mul/cpu/fft.h"

_Static_assert(LDBL_MANT_DIG >= 64, "the tables need more precision than a double has");

#define TURN_RADIANS 6.28318530717958647692528676655900577L

struct wide_root {
    long double re, im;
};

/* Where the parts of the one allocation lie. */
struct layout {
    unsigned lanes, lengths, near_bits, far_bits;
    uint64_t weights_at, nodes_at, bytes;
};

static struct wide_root root_of(long double turns) {
    long double angle = TURN_RADIANS * turns;
    return (struct wide_root){cosl(angle), sinl(angle)};
}

static struct wide_root root_multiply(struct wide_root a, struct wide_root b) {
    return (struct wide_root){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

static struct fft_root root_round(struct wide_root root) {
    return (struct fft_root){(double)root.re, (double)root.im};
}

static long double node_turns(uint64_t node) {
    long double turns = 0;
    for (uint64_t share = 2; node != 0; node >>= 1, share *= 2)
        turns += (long double)(node & 1) / (long double)share;
    return turns;
}

/* Fills 2^bits nodes, and subtracts `less` from every entry. `root` is z^(1/8) of the first node,
 * and steps[k] turns it into that of node 2^k. */
static void fill_nodes(struct fft_node *nodes, unsigned bits, struct wide_root root,
                       const struct wide_root *steps, int less) {
    struct wide_root power = {1, 0};
    for (int i = 0; i < 8; i++) {
        nodes->re[i] = (double)(power.re - less);
        nodes->im[i] = (double)power.im;
        power = root_multiply(power, root);
    }
    for (unsigned k = 0; k < bits; k++)
        fill_nodes(nodes + (UINT64_C(1) << k), k, root_multiply(root, steps[k]), steps, less);
}

/* Writes root^0 to root^(count - 1) into one lane of `points`, and returns root^count. The root is
 * that of `turns`, from which the powers start afresh before their errors can add up. */
static struct wide_root fill_powers(double *points, uint64_t lanes, uint64_t count,
                                    struct wide_root root, long double turns) {
    struct wide_root power = {1, 0};
    for (uint64_t i = 0; i < count; i++) {
        points[2 * i * lanes] = (double)power.re;
        points[(2 * i + 1) * lanes] = (double)power.im;
        power = i % 32 == 31 ? root_of(turns * (long double)(i + 1)) : root_multiply(power, root);
    }
    return power;
}

static uint64_t weight_doubles(uint64_t lanes, const struct fft_plan *plan) {
    return 2 * lanes * (FFT_BLOCK + fft_line_blocks(plan) + fft_lines(plan));
}

static struct fft_weights fill_weights(double *fine, uint64_t lanes, const struct fft_plan *plan) {
    uint64_t blocks = fft_line_blocks(plan);
    double *middle = fine + 2 * lanes * FFT_BLOCK;
    double *coarse = middle + 2 * lanes * blocks;
    for (uint64_t lane = 0; lane < lanes; lane++) {
        long double turns =
            node_turns(FFT_RIGHT_ANGLE_NODE * lanes + lane) / (long double)plan->blocks;
        long double line_turns = turns * (long double)blocks;
        struct wide_root step = root_of(turns / FFT_BLOCK);
        step = fill_powers(fine + lane, lanes, FFT_BLOCK, step, turns / FFT_BLOCK);
        fill_powers(middle + lane, lanes, blocks, step, turns);
        if (fft_lines(plan) > 1)
            step = root_of(line_turns);
        fill_powers(coarse + lane, lanes, fft_lines(plan), step, line_turns);
    }
    return (struct fft_weights){fine, middle, coarse};
}

static struct layout lay_out(enum isa isa, uint64_t limbs) {
    struct layout layout = {.lanes = isa_lanes(isa)};
    unsigned node_bits = 2;
    layout.lengths = fft_length_max(layout.lanes, limbs) + 1;
    layout.weights_at =
        word_round_up(sizeof(struct fft) + layout.lengths * sizeof(struct fft_weights), 64);
    layout.nodes_at = layout.weights_at;
    for (unsigned i = 0; i < layout.lengths; i++) {
        struct fft_plan plan = fft_plan_length(layout.lanes, i);
        layout.nodes_at += weight_doubles(layout.lanes, &plan) * sizeof(double);
        node_bits = (unsigned)word_max(node_bits, (unsigned)__builtin_ctzll(plan.blocks));
    }
    layout.nodes_at = word_round_up(layout.nodes_at, 64);
    layout.near_bits = (unsigned)word_min(node_bits, FFT_NEAR_BITS);
    layout.far_bits = node_bits - layout.near_bits;
    layout.bytes = layout.nodes_at + (sizeof(struct fft_node) << layout.near_bits) +
                   (sizeof(struct fft_node) << layout.far_bits);
    return layout;
}

uint64_t fft_table_bytes(enum isa isa, uint64_t limbs) {
    return lay_out(isa, limbs).bytes;
}

struct fft *fft_create(enum isa isa, uint64_t limbs) {
    struct layout layout = lay_out(isa, limbs);
    /* glibc's aligned_alloc may not reuse the block that it gave before, and a run that spills
     * makes these tables hundreds of times. */
    char *block = malloc(layout.bytes + 64);
    if (block == NULL)
        return NULL;
    struct fft *fft = (struct fft *)(void *)(block + -(uintptr_t)block % 64);
    fft->block = block;
    fft->isa = isa;

    for (unsigned rows = 1; rows <= FFT_ROWS_MAX; rows += 2)
        for (unsigned k = 0; k <= rows / 2; k++)
            fft->odd[rows / 2][k] = root_round(root_of((long double)k / rows));

    double *weights = (double *)((char *)fft + layout.weights_at);
    for (unsigned i = 0; i < layout.lengths; i++) {
        struct fft_plan plan = fft_plan_length(layout.lanes, i);
        fft->weights[i] = fill_weights(weights, layout.lanes, &plan);
        weights += weight_doubles(layout.lanes, &plan);
    }

    struct wide_root steps[64];
    for (unsigned k = 0; k < layout.near_bits + layout.far_bits; k++)
        steps[k] = root_of(node_turns(UINT64_C(1) << k) / 8);
    struct fft_node *near = (struct fft_node *)((char *)fft + layout.nodes_at);
    struct fft_node *far = near + (UINT64_C(1) << layout.near_bits);
    fill_nodes(near, layout.near_bits, (struct wide_root){1, 0}, steps, 0);
    fill_nodes(far, layout.far_bits, (struct wide_root){1, 0}, steps + layout.near_bits, 1);
    fft->near = near;
    fft->far = far;
    return fft;
}

void fft_destroy(struct fft *fft) {
    free(fft->block);
}
