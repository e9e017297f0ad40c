/* Arithmetic that checks each result modulo 2^61 - 1, and repeats itself after a fault.
 *
 * A result's residue is predicted from those that came with the inputs, not from their limbs. So a
 * number that changed while it waited fails the next check as surely as a wrong product does.
 *
 * Every call releases its inputs. number_hold keeps one. */
#ifndef MILU_ARITH_CHECKED_H
#define MILU_ARITH_CHECKED_H

#include "arith/checker.h"

/* The most that a quotient or a root can be off, in units of its last limb, and pass its check. */
#define CHECKED_QUOTIENT_ERROR 0x1p10
#define CHECKED_ROOT_ERROR 0x1p34

/* floor(x B^shift), which must fit in `limbs` limbs. */
struct checked checked_shift(struct checker *checker, uint64_t limbs, struct checked x,
                             int64_t shift);

/* x * word * B^shift. An x without a value stands for 1. */
struct multiple {
    struct checked x;
    uint64_t word, shift;
};

/* Both must fit in `limbs` limbs, and the difference must not be negative. */
struct checked checked_sum(struct checker *checker, uint64_t limbs, struct multiple a,
                           struct multiple b);
struct checked checked_difference(struct checker *checker, uint64_t limbs, struct multiple a,
                                  struct multiple b);

/* x * word, in `limbs` limbs. */
static inline struct checked checked_times(struct checker *checker, uint64_t limbs,
                                           struct checked x, uint64_t word) {
    return checked_sum(checker, limbs, (struct multiple){x, word, 0}, (struct multiple){0});
}

/* A number of one limb. */
static inline struct checked checked_word(struct checker *checker, uint64_t word) {
    return checked_times(checker, 1, (struct checked){0}, word);
}

/* A job on `count` operands whose windows reach the tops of their sums. They start at the lowest
 * limb too, unless the mode is PRODUCT_CHECKED. */
void checked_multiply(struct checker *checker, struct checked *results,
                      const struct checked *operands, unsigned count,
                      const struct product_shape *shape);

/* floor(a b / B^dropped), in all its limbs. */
struct checked checked_product(struct checker *checker, struct checked a, struct checked b,
                               uint64_t dropped);

/* newton_divide and newton_inverse_root. They are checked only if checker->checks_newton is set.
 * The dividend has an x. Only that is kept for a repeat, and not its multiple. */
struct checked checked_divide(struct checker *checker, struct multiple w, struct checked d,
                              uint64_t n);
struct checked checked_inverse_root(struct checker *checker, uint64_t c, unsigned degree,
                                    uint64_t k);

#endif
