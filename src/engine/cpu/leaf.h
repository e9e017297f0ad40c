/* The bottoms of the trees, where schoolbook arithmetic wins. */
#ifndef MILU_ENGINE_CPU_LEAF_H
#define MILU_ENGINE_CPU_LEAF_H

#include "base/isa.h"
#include "engine/hypergeometric.h"

struct leaf_kernel;

/* `ifma` asks for AVX-512 IFMA beside ISA_AVX512, and has no effect on another ISA. */
const struct leaf_kernel *leaf_kernel_of(enum isa isa, bool ifma);

/* The fastest for an ISA on this CPU. */
static inline const struct leaf_kernel *leaf_kernel_best(enum isa isa) {
    return leaf_kernel_of(isa, isa_has_ifma(isa));
}

/* Units of terms, summed a batch at a time. Starts as zeros but for the first two members. */
struct leaves {
    const struct leaf_kernel *kernel;
    void *memory; /* of leaves_bytes, on a 64-byte boundary */
    struct term_range held;
    uint64_t limbs; /* set aside for each sum that is held */
};

/* For any units of the range. */
uint64_t leaves_bytes(const struct leaf_kernel *kernel, struct term_range terms);

/* The sums of one unit that are not NULL. Its terms_limbs are given. Units are cheapest
 * when asked for in order. */
void leaves_sum(struct leaves *leaves, uint64_t *const sums[PQT_PARTS], struct term_range unit,
                const struct pqt_limbs *limbs);

/* The ASCII digits of a node of the radix tree, which it may overwrite. */
void leaf_digits(const struct leaf_kernel *kernel, char *digits, uint64_t *node, uint64_t count);

/* Turns words in base WORD_POWER into as many limbs, in place. */
void leaf_from_words(uint64_t *words, uint64_t count);

#endif
