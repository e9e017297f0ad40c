/* The arithmetic of mul/four_step.h, on a card's memory. A coefficient is a limb, and an element is
 * a word modulo one of the primes of kernel/ntt.h.
 *
 * The columns take the top levels of the tree of kernel/round.h, which leaves row j as a polynomial
 * modulo x^columns - w[j]. The primes lack the roots to go on down that tree for a large matrix. So
 * a row is multiplied as a product of its own, at twice its length so that nothing wraps, and is
 * then reduced. This reaches 2^20 rows of 2^29 columns, and six primes hold the
 * coefficients of 2^49 limbs. The doubled arithmetic is hidden by the bus, which takes several
 * times as long. */
#ifndef MILU_MUL_GPU_FOUR_STEP_H
#define MILU_MUL_GPU_FOUR_STEP_H

#include "mul/four_step.h"
#include "mul/gpu/product.h"

/* A matrix of 2^levels rows for the shape, with the narrowest panels. Leaves the threads and the
 * sizes of memory as zeros. False if no multiplier with this tuning can transform such rows. */
bool gpu_four_step_arrange(struct four_step_layout *layout, const struct gpu_multiplier *multiplier,
                           const struct product_shape *shape, unsigned levels);

/* Whether this one can. */
bool gpu_four_step_has_twiddles(const struct four_step_layout *layout,
                                const struct gpu_multiplier *multiplier);

/* A panel as words for each prime, and as limbs. Every row of either has `pitch` places, of which
 * the first `width` count. */
struct gpu_panel {
    const struct four_step_layout *layout;
    uint64_t width, pitch;
    uint32_t *words;
    uint64_t *limbs;
    struct area rest;
};

uint64_t gpu_panel_bytes(const struct four_step_layout *layout, uint64_t width);
bool gpu_panel_is_possible(const struct four_step_layout *layout, uint64_t width);
struct gpu_panel gpu_panel_in(struct area area, const struct four_step_layout *layout,
                              uint64_t width);

static inline uint32_t *gpu_panel_words(const struct gpu_panel *panel, unsigned prime) {
    return panel->words + prime * panel->layout->rows * panel->pitch;
}

/* From the limbs of the first `runs` rows to the words of a prime. */
milu_status gpu_panel_forward(const struct gpu_multiplier *multiplier,
                              const struct gpu_panel *panel, uint64_t runs, unsigned prime);

/* In place. Once every prime has been through it, gpu_panel_carry gives the limbs of each run, and
 * after them what the run carries out. */
milu_status gpu_panel_backward(const struct gpu_multiplier *multiplier,
                               const struct gpu_panel *panel, unsigned prime);
milu_status gpu_panel_carry(const struct gpu_multiplier *multiplier, const struct gpu_panel *panel);

/* One row of each matrix, for one prime. */
struct gpu_row {
    uint32_t *operand[PRODUCT_OPERANDS_MAX], *result[PRODUCT_RESULTS_MAX];
};

/* The second takes as much workspace as the first says. */
uint64_t gpu_row_bytes(const struct gpu_multiplier *multiplier,
                       const struct four_step_layout *layout);
milu_status gpu_row_convolve(const struct gpu_multiplier *multiplier,
                             const struct four_step_layout *layout, const struct gpu_row *row,
                             uint64_t index, unsigned prime, struct area area);

#endif
