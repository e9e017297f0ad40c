#include "arith/power.h"

/* 5^27 < 2^64 */
enum { WORD_FIVES = 27 };

static uint64_t power_of_five_limbs(uint64_t exponent) {
    return (radix_bits(exponent) - exponent) / 64 + 1;
}

struct number *power_of_five(struct engine *engine, uint64_t exponent) {
    if (exponent <= WORD_FIVES) {
        uint64_t word = 1;
        while (exponent--)
            word *= 5;
        return number_from(engine, 1, addend_word(word, 0));
    }
    uint64_t limbs = power_of_five_limbs(exponent);
    struct number *root = power_of_five(engine, exponent / 2);
    struct number *power =
        number_product(engine, PRODUCT_EXACT, slice_all(root), slice_all(root), 0, limbs);
    number_release(engine, root);
    if (exponent % 2 == 0)
        return power;
    struct number *odd = number_from(engine, limbs, addend_times(power, 5));
    number_release(engine, power);
    return odd;
}
