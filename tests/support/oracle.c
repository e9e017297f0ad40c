#include "support/oracle.h"

#include <gmp.h>
#include <stdlib.h>
#include <string.h>

#include "base/hash61.h"
#include "support/testing.h"

enum { SPARE_DIGITS = 40 };

/* Sets the ratio p / q of term k to the one before, and t / q = the term's own factor times that.
 */
typedef void term_function(mpz_t p, mpz_t q, mpz_t t, uint64_t k);

/* Ramanujan (1914): 9801 / (pi sqrt 8) = sum of (4k)! (1103 + 26390 k) / (k!^4 396^(4k)) */
static void ramanujan(mpz_t p, mpz_t q, mpz_t t, uint64_t k) {
    mpz_set_ui(p, k ? (4 * k - 3) * (2 * k - 1) : 1);
    mpz_mul_ui(p, p, k ? 4 * k - 1 : 1);
    mpz_ui_pow_ui(q, k ? k : 1, 3);
    mpz_mul_ui(q, q, k ? UINT64_C(396) * 396 * 396 * 396 / 8 : 1);
    mpz_mul_ui(t, p, 1103 + 26390 * k);
}

/* Amdeberhan and Zeilberger (1997):
 * 64 zeta(3) = sum of (-1)^k k!^10 (205 k^2 + 250 k + 77) / (2k + 1)!^5 */
static void amdeberhan(mpz_t p, mpz_t q, mpz_t t, uint64_t k) {
    mpz_ui_pow_ui(p, k ? k : 1, 5);
    mpz_mul_si(p, p, k ? -1 : 1);
    mpz_ui_pow_ui(q, k ? 4 * k + 2 : 1, 5);
    mpz_mul_ui(t, p, (205 * k + 250) * k + 77);
}

/* 1 / e = sum of (-1)^k / k! */
static void derangements(mpz_t p, mpz_t q, mpz_t t, uint64_t k) {
    mpz_set_si(p, k ? -1 : 1);
    mpz_set_ui(q, k ? k : 1);
    mpz_set(t, p);
}

static void split(term_function *term, mpz_t p, mpz_t q, mpz_t t, uint64_t first, uint64_t last) {
    if (last - first == 1) {
        term(p, q, t, first);
        return;
    }
    mpz_t p2, q2, t2;
    mpz_inits(p2, q2, t2, NULL);
    split(term, p, q, t, first, (first + last) / 2);
    split(term, p2, q2, t2, (first + last) / 2, last);
    mpz_mul(t, t, q2);
    mpz_addmul(t, p, t2);
    mpz_mul(p, p, p2);
    mpz_mul(q, q, q2);
    mpz_clears(p2, q2, t2, NULL);
}

/* Takes a power of the base, and multiplies it by the constant. */
static void scale_by(mpz_t x, const char *name) {
    uint64_t bits = mpz_sizeinbase(x, 2);
    mpz_t p, q, t;
    mpz_inits(p, q, t, NULL);
    if (strcmp(name, "zeta3") == 0) {
        split(amdeberhan, p, q, t, 0, bits / 10 + 4);
        mpz_mul(x, x, t);
        mpz_mul_ui(q, q, 64);
        mpz_tdiv_q(x, x, q);
    } else if (strcmp(name, "e") == 0) {
        split(derangements, p, q, t, 0, bits / 4 + 64);
        mpz_mul(x, x, q);
        mpz_tdiv_q(x, x, t);
    } else {
        mpz_mul(x, x, x);
        mpz_mul_ui(x, x, 2);
        mpz_sqrt(x, x);
    }
    if (strcmp(name, "pi") == 0) {
        split(ramanujan, p, q, t, 0, bits / 26 + 2);
        mpz_mul(x, x, q);
        mpz_mul_ui(x, x, 9801);
        mpz_mul_ui(t, t, 4);
        mpz_tdiv_q(x, x, t);
    }
    mpz_clears(p, q, t, NULL);
}

char *oracle_digits(const struct constant *constant, uint64_t count, unsigned base) {
    uint64_t digits = count + SPARE_DIGITS;
    mpz_t x;
    mpz_init(x);
    mpz_ui_pow_ui(x, base, digits);
    scale_by(x, constant->name);
    char *text = malloc(digits + 3);
    assert_non_null(text);
    mpz_get_str(text, (int)base, x);
    assert_int_equal(text[0] - '0', constant->integer_part);
    memmove(text, text + 1, count);
    text[count] = '\0';
    mpz_clear(x);
    return text;
}

static milu_status compare(void *self, const char *digits, uint64_t count, uint64_t hash) {
    (void)hash;
    struct comparison *comparison = self;
    comparison->differs |= memcmp(digits, comparison->expected + comparison->count, count) != 0;
    comparison->count += count;
    return MILU_OK;
}

static milu_status start_again(void *self) {
    struct comparison *comparison = self;
    comparison->count = 0;
    comparison->differs = false;
    return MILU_OK;
}

void comparison_init(struct comparison *comparison, const char *expected, bool rewindable) {
    *comparison = (struct comparison){
        .sink = {.put = compare, .rewind = rewindable ? start_again : NULL, .self = comparison},
        .expected = expected};
}

struct digits_result assert_digits(struct context *context, const struct digits_request *request,
                                   const char *expected) {
    struct comparison comparison;
    comparison_init(&comparison, expected, true);
    struct digits_result result;
    milu_status status = digits_compute(context, &result, request, &comparison.sink);
    bool faulted = result.faults && request->fault == FAULT_NONE;
    if (status != MILU_OK || comparison.differs || comparison.count != request->digits || faulted)
        fail_msg("%lu digits of %s in base %u on %s with %d threads: status %d, %u faults: %s",
                 (unsigned long)request->digits, request->constant->name, request->base,
                 isa_name(context->isa), context->threads, status, result.faults, context->message);
    uint64_t hash = request->constant->integer_part;
    for (uint64_t i = 0; i < request->digits; i++) {
        uint64_t digit = (uint64_t)(expected[i] - (expected[i] > '9' ? 'a' - 10 : '0'));
        hash = hash61_add(hash61_multiply(hash, request->base), digit);
    }
    assert_int_equal(result.hash61, hash);
    uint64_t last = word_min(request->digits, LAST_DIGITS);
    assert_int_equal(strlen(result.last_digits), last);
    assert_memory_equal(result.last_digits, expected + request->digits - last, last);
    assert_true(result.checked != request->unchecked);
    return result;
}

struct tuning tuning_lowered(uint64_t *seed) {
    struct tuning tuning = tuning_default(ISA_PORTABLE);
    tuning.blocks = random_between(seed, 1, 8);
    tuning.block_terms_min = 64;
    tuning.checkpoint_parts = 0;
    tuning.factor_levels = random_between(seed, 0, 3);
    tuning.factor_terms_min = 0;
    tuning.seed_limbs = random_between(seed, 3, 8);
    tuning.fft_min = random_size(seed, 1, 60);
    tuning.fft_max = random_size(seed, 40, 2000);
    tuning.split_sum_min = tuning.fft_max / 4;
    tuning.ntt_shared = random_size(seed, 20, 400);
    tuning.thread_limbs = random_size(seed, 10, 400);
    tuning.thread_terms = 64;
    tuning.thread_digits = 200;
    tuning.bulk_terms = random_size(seed, 32, 4000);
    tuning.bulk_digits = random_size(seed, 100, 10000);
    tuning.leaf_digits = random_size(seed, 10, 300);
    tuning.leaf_words = 1 + tuning.leaf_digits / 20;
    return tuning;
}
