#include "support/hard_integers.h"

#include <stdlib.h>
#include <string.h>

#include "base/word.h"

/* Adds -1, 0 or 1, but stays above zero. */
static void jiggle(mpz_t x, uint64_t *seed) {
    mpz_add_ui(x, x, random_between(seed, mpz_cmp_ui(x, 1) > 0 ? 0 : 1, 2));
    mpz_sub_ui(x, x, 1);
}

void hard_integer(mpz_t x, uint64_t limbs, uint64_t *seed) {
    const uint64_t tops[] = {1, UINT64_C(1) << 63, UINT64_MAX, random_word(seed) | 1,
                             random_size(seed, 1, UINT32_MAX)};
    uint64_t *to = mpz_limbs_write(x, (mp_size_t)limbs);
    uint64_t kind = random_between(seed, 0, FILL_KINDS + 1);
    if (kind < FILL_KINDS) {
        random_fill(to, limbs, (enum fill)kind, seed);
    } else {
        memset(to, 0, limbs * sizeof *to);
        to[0] = kind - FILL_KINDS;
    }
    to[limbs - 1] = tops[random_between(seed, 0, 4)];
    mpz_limbs_finish(x, (mp_size_t)limbs);
}

void hard_division(mpz_t a, mpz_t d, uint64_t m, uint64_t n, uint64_t *seed) {
    hard_integer(d, n, seed);
    uint64_t kind = random_between(seed, 0, 2);
    hard_integer(a, kind == 0 ? m : word_max(m - n, 1), seed);
    if (kind > 0) {
        mpz_mul(a, a, d);
        if (kind == 2)
            mpz_add(a, a, d);
        jiggle(a, seed);
    }
    if (mpz_cmp(a, d) < 0)
        mpz_set(a, d);
}

void hard_radicand(mpz_t a, uint64_t limbs, uint64_t *seed) {
    bool near_square = random_word(seed) % 3;
    hard_integer(a, near_square ? ceil_div(limbs, 2) : limbs, seed);
    if (near_square) {
        mpz_mul(a, a, a);
        jiggle(a, seed);
    }
}

void hard_decimal(mpz_t a, uint64_t limbs, uint64_t *seed) {
    uint64_t digits = random_between(seed, 19 * limbs - 18, 19 * limbs + limbs / 4);
    uint64_t kind = random_between(seed, 0, 2);
    if (kind == 0) {
        hard_integer(a, limbs, seed);
    } else if (kind == 1) {
        mpz_ui_pow_ui(a, 10, digits);
        jiggle(a, seed);
    } else {
        char *text = calloc(digits + 1, 1);
        for (uint64_t done = 0, run; done < digits; done += run) {
            run = word_min(digits - done, random_size(seed, 1, digits));
            memset(text + done, "0909012345678"[random_between(seed, 0, run > 3 ? 1 : 12)], run);
        }
        text[0] = "19"[random_word(seed) % 2];
        mpz_set_str(a, text, 10);
        free(text);
    }
}

void assert_limbs_equal(const uint64_t *limbs, uint64_t count, const mpz_t expected) {
    mpz_t found;
    assert_int_equal(mpz_cmp(mpz_roinit_n(found, limbs, (mp_size_t)count), expected), 0);
}
