/* Roots are multiplied up in long double and rounded once, which is nearly as accurate as a sine
 * and cosine for each and much cheaper. */
#include "mul/cpu/fft/tables.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

_Static_assert(LDBL_MANT_DIG >= 64, "the tables need more precision than a double has");
_Static_assert(FFT_LANES_MAX *FFT_TWIG_SIBLINGS <= 1 << FFT_NODE_BITS, "leaves are in the table");

#define TURN_RADIANS 6.28318530717958647692528676655900577L

struct wide_root {
    long double re, im;
};

static struct wide_root root_of(long double turns) {
    long double angle = TURN_RADIANS * turns;
    return (struct wide_root){cosl(angle), sinl(angle)};
}

static struct wide_root root_multiply(struct wide_root a, struct wide_root b) {
    return (struct wide_root){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

static void node_set(struct fft_node *node, unsigned i, struct wide_root root) {
    node->re[i] = (double)root.re;
    node->im[i] = (double)root.im;
}

static void fill_nodes(struct fft *fft) {
    for (unsigned k = 0; k <= 1 << FFT_NODE_BITS; k++) {
        struct wide_root root = root_of((long double)k / (8 << FFT_NODE_BITS)), power = {1, 0};
        for (unsigned i = 0; i < 8; i++, power = root_multiply(power, root))
            node_set(&fft->node[k], i, power);
    }
}

static void fill_leaves(struct fft *fft, uint64_t lanes) {
    for (uint64_t block = 0; block < FFT_TWIG_SIBLINGS * lanes; block++) {
        const struct fft_node *node = fft_factor_node(fft, block);
        double *lane = fft->leaf[block / lanes] + block % lanes;
        for (uint64_t i = 0; i < 8; i++) {
            lane[2 * i * lanes] = node->re[i];
            lane[(2 * i + 1) * lanes] = node->im[i];
        }
    }
}

static void fill_rows(struct fft *fft, unsigned lanes, unsigned rows) {
    unsigned order = 4 * lanes * rows;
    struct wide_root root = root_of(1.0L / order);
    for (unsigned stretch = 0; stretch < lanes; stretch++) {
        struct wide_root power = root_of((long double)stretch / (4 * lanes));
        for (unsigned j = 0; j < rows; j++, power = root_multiply(power, root)) {
            struct fft_row *row = &fft->row[rows / 2][j];
            unsigned slot = fft_slot(lanes, rows, stretch, j);
            node_set(&row->twiddles, slot * 8 / lanes, power);
            row->stretch[slot] = (uint8_t)stretch;
            row->angle = (uint64_t)(((uint128)(4 * lanes * j + 1) << 64) / order);
        }
    }
    for (unsigned k = 0; k <= rows / 2; k++) {
        struct wide_root odd = root_of((long double)k / rows);
        fft->odd[rows / 2][k] = (struct fft_root){(double)odd.re, (double)odd.im};
    }
}

uint64_t fft_table_bytes(void) {
    return sizeof(struct fft) + _Alignof(struct fft);
}

struct fft *fft_create(struct fft_target target) {
    /* The block is aligned here because the C library of Windows has no aligned_alloc. */
    char *block = malloc(fft_table_bytes());
    if (block == NULL)
        return NULL;
    struct fft *fft = (struct fft *)(void *)(block + -(uintptr_t)block % _Alignof(struct fft));
    fft->block = block;
    fft->target = target;
    fill_nodes(fft);
    fill_leaves(fft, isa_lanes(target.isa));
    for (unsigned rows = 1; rows <= FFT_ROWS_MAX; rows += 2)
        fill_rows(fft, isa_lanes(target.isa), rows);
    return fft;
}

void fft_destroy(struct fft *fft) {
    free(fft->block);
}
