/* The bottoms of the trees, where schoolbook arithmetic wins. */
#ifndef MILU_ENGINE_CPU_LEAF_H
#define MILU_ENGINE_CPU_LEAF_H

#include "base/isa.h"
#include "engine/hypergeometric.h"

/* Units of terms, summed a batch at a time. Starts as zeros but for the first two members. */
struct leaves {
    enum isa isa;
    void *memory; /* of leaves_bytes, on a 64-byte boundary */
    struct term_range held;
    uint64_t limbs; /* set aside for each sum that is held */
};

/* For any units of the range. */
uint64_t leaves_bytes(enum isa isa, struct term_range terms);

/* The sums of one unit that are not NULL. Its terms_limbs are given. Units are cheapest
 * when asked for in order. */
void leaves_sum(struct leaves *leaves, uint64_t *const sums[PQT_PARTS], struct term_range unit,
                const struct pqt_limbs *limbs);

/* The ASCII digits of a node of the radix tree, which it overwrites. */
void leaf_digits(char *digits, uint64_t *node, uint64_t count);

/* Turns words in base WORD_POWER into as many limbs, in place. */
void leaf_from_words(uint64_t *words, uint64_t count);

#endif
