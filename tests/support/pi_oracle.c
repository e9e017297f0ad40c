#include "support/pi_oracle.h"

#include <gmp.h>
#include <stdlib.h>
#include <string.h>

#include "base/hash61.h"
#include "support/testing.h"

enum { SPARE_DIGITS = 40 };

/* 9801 / (pi sqrt 8) = sum of (4k)! (1103 + 26390 k) / (k!^4 396^(4k)) */
static void split(mpz_t p, mpz_t q, mpz_t t, uint64_t first, uint64_t last) {
    if (last - first == 1) {
        mpz_set_ui(p, first ? (4 * first - 3) * (2 * first - 1) : 1);
        mpz_mul_ui(p, p, first ? 4 * first - 1 : 1);
        mpz_ui_pow_ui(q, first ? first : 1, 3);
        mpz_mul_ui(q, q, first ? UINT64_C(396) * 396 * 396 * 396 / 8 : 1);
        mpz_mul_ui(t, p, 1103 + 26390 * first);
        return;
    }
    mpz_t p2;
    mpz_t q2;
    mpz_t t2;
    mpz_inits(p2, q2, t2, NULL);
    split(p, q, t, first, (first + last) / 2);
    split(p2, q2, t2, (first + last) / 2, last);
    mpz_mul(t, t, q2);
    mpz_addmul(t, p, t2);
    mpz_mul(p, p, p2);
    mpz_mul(q, q, q2);
    mpz_clears(p2, q2, t2, NULL);
}

char *oracle_digits(uint64_t count, unsigned base) {
    uint64_t digits = count + SPARE_DIGITS;
    mpz_t p;
    mpz_t q;
    mpz_t t;
    mpz_inits(p, q, t, NULL);
    split(p, q, t, 0, digits * (base == 16 ? 153 : 127) / 1000 + 2);
    mpz_ui_pow_ui(p, base, 2 * digits);
    mpz_mul_ui(p, p, 2);
    mpz_sqrt(p, p);
    mpz_mul(p, p, q);
    mpz_mul_ui(p, p, 9801);
    mpz_mul_ui(t, t, 4);
    mpz_tdiv_q(p, p, t);
    char *text = malloc(digits + 3);
    assert_non_null(text);
    mpz_get_str(text, (int)base, p);
    memmove(text, text + 1, count);
    text[count] = '\0';
    mpz_clears(p, q, t, NULL);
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
        fail_msg("%lu digits in base %u on %s with %d threads: status %d, %u faults: %s",
                 (unsigned long)request->digits, request->base, isa_name(context->isa),
                 context->threads, status, result.faults, context->message);
    uint64_t hash = 3;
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
    return tuning;
}
