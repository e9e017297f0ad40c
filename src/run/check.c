/* X is the product of a quotient and a square root, both as irregular as pi itself. An error of any
 * kind before that product is multiplied by the other factor, so it changes every later bit and the
 * tail check sees it. An error in the product or after it need not reach the tail, so from there on
 * a predicted residue follows the value, all the way to the digits that are written. */
#include "run/check.h"

#include <stddef.h>

#include "base/hash61.h"
#include "bbp/bbp.h"

/* 5^27 < 2^64 */
enum { WORD_FIVES = 27 };

/* residue / B^limbs */
static uint64_t unshift(uint64_t residue, uint64_t limbs) {
    return hash61_shift(residue, 61 - 64 * limbs % 61);
}

milu_status check_fail(struct run *run, const char *name) {
    run->result->failed_check = name;
    return context_fail(run->context, MILU_WRONG,
                        "the %s check failed, so the digits cannot be trusted; test the hardware",
                        name);
}

struct checked check_multiply(struct engine *engine, struct number *a, struct number *b,
                              uint64_t dropped) {
    uint64_t whole = hash61_multiply(number_residue(engine, a), number_residue(engine, b));
    struct slice operands[] = {slice_all(a), slice_all(b)};
    struct product_shape shape = number_product_shape(PRODUCT_CHECKED, operands[0], operands[1],
                                                      dropped, a->limbs + b->limbs - dropped);
    struct checked product = {0};
    uint64_t below = 0;
    number_multiply(engine, &product.value, &below, operands, &shape);
    number_release(engine, a);
    number_release(engine, b);
    product.residue = unshift(hash61_subtract(whole, below), dropped);
    return product;
}

milu_status check_residue(struct run *run, struct checked pi) {
    uint64_t found = number_residue(run->engine, pi.value);
    if (!engine_live(run->engine))
        return run->engine->status;
    return found == pi.residue ? MILU_OK : check_fail(run, "residue");
}

/* X's own error moves the window by at most 1, and so does the extraction's. */
milu_status check_tail(struct run *run, struct number *pi) {
    uint64_t limbs[2];
    number_load(run->engine, limbs, (struct slice){pi, 0, 2});
    if (!engine_live(run->engine))
        return run->engine->status;
    uint64_t found = limbs[0] >> (CHECK_TAIL_BITS - 64) | limbs[1] << (128 - CHECK_TAIL_BITS);
    uint64_t extracted;
    uint64_t bit = 64 * run->limbs - CHECK_TAIL_BITS;
    const struct pi_steps *steps = &run->request->steps;
    TRY(steps->window ? steps->window(steps->self, run->context, &extracted, bit)
                      : bbp_window(run->context, &extracted, bit));
    return found - extracted + 2 <= 4 ? MILU_OK : check_fail(run, "tail");
}

static uint64_t power_of_five_limbs(uint64_t exponent) {
    return (radix_bits(exponent) - exponent) / 64 + 1;
}

static struct number *power_of_five(struct engine *engine, uint64_t exponent) {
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

/* R / B^zeros, where R = X base^N mod B^n. */
static struct number *leftover(struct run *run, struct number *pi, uint64_t twos) {
    struct engine *engine = run->engine;
    uint64_t limbs = run->limbs - twos / 64;
    struct addend low = {{pi, 0, limbs}, UINT64_C(1) << twos % 64, 0};
    if (run->request->base == 16)
        return number_from(engine, limbs, low);
    struct number *fives = power_of_five(engine, run->request->digits);
    struct number *product =
        number_product(engine, PRODUCT_EXACT, low.value, slice_all(fives), 0, limbs);
    number_release(engine, fives);
    struct number *shifted = number_from(engine, limbs, addend_times(product, low.word));
    number_release(engine, product);
    return shifted;
}

/* The digits are the integer (X base^N - R) / B^n, and R / B^n is what follows them. */
struct forecast check_forecast(struct run *run, struct checked pi) {
    struct engine *engine = run->engine;
    const struct digits_request *request = run->request;
    uint64_t twos = request->base == 16 ? 4 * request->digits : request->digits;
    struct number *rest = leftover(run, pi.value, twos);

    uint64_t scaled = hash61_multiply(pi.residue, hash61_power(request->base, request->digits));
    uint64_t dropped = hash61_shift(number_residue(engine, rest), twos / 64 * 64);
    struct forecast forecast = {.hash = unshift(hash61_subtract(scaled, dropped), run->limbs)};

    forecast.past_half = number_limb(engine, rest, rest->limbs - 1) >> 63;
    uint64_t uniform = forecast.past_half ? UINT64_MAX : 0;
    forecast.doubtful = engine_live(engine);
    for (uint64_t bit = 0; bit < run->guard_bits && forecast.doubtful; bit += 64) {
        uint64_t differing = number_limb(engine, rest, rest->limbs - 1 - bit / 64) ^ uniform;
        forecast.doubtful = differing >> sub_saturating(bit + 64, run->guard_bits) == 0;
    }
    number_release(engine, rest);
    return forecast;
}
