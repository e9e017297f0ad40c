/* With R = X base^digits mod B^n, the digits are the integer (X base^digits - R) / B^n, and R / B^n
 * is what follows them. The residue of that integer needs only those of X and R. */
#include "arith/expected_hash.h"

#include "arith/power.h"
#include "base/hash61.h"

/* R without its zero limbs, where base^digits = 2^twos 5^fives. */
static struct number *leftover(struct engine *engine, struct number *x, uint64_t twos,
                               uint64_t fives) {
    uint64_t limbs = x->limbs - 1 - twos / 64;
    struct addend low = {{x, 0, limbs}, UINT64_C(1) << twos % 64, 0};
    if (!fives)
        return number_from(engine, limbs, low);
    struct number *power = power_of_five(engine, fives);
    struct number *product =
        number_product(engine, PRODUCT_EXACT, low.value, slice_all(power), 0, limbs);
    number_release(engine, power);
    struct number *shifted = number_from(engine, limbs, addend_times(product, low.word));
    number_release(engine, product);
    return shifted;
}

struct expected_hash expected_hash_of(struct engine *engine, struct checked x, uint64_t digits,
                                      unsigned base, uint64_t guard_bits) {
    uint64_t twos = base == 16 ? 4 * digits : digits;
    struct number *rest = leftover(engine, x.value, twos, base == 16 ? 0 : digits);

    uint64_t scaled = hash61_multiply(x.residue, hash61_power(base, digits));
    uint64_t dropped = hash61_shift(number_residue(engine, rest), twos / 64 * 64);
    struct expected_hash expected = {
        .hash = hash61_shift_limbs(hash61_subtract(scaled, dropped), 1 - (int64_t)x.value->limbs),
        .past_half = number_limb(engine, rest, rest->limbs - 1) >> 63,
        .guard_ambiguous = engine_live(engine),
    };
    uint64_t uniform = expected.past_half ? UINT64_MAX : 0;
    for (uint64_t bit = 0; bit < guard_bits && expected.guard_ambiguous; bit += 64) {
        uint64_t differing = number_limb(engine, rest, rest->limbs - 1 - bit / 64) ^ uniform;
        expected.guard_ambiguous = differing >> sub_saturating(bit + 64, guard_bits) == 0;
    }
    number_release(engine, rest);
    return expected;
}
