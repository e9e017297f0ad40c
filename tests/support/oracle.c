#include "support/oracle.h"

#include <gmp.h>
#include <math.h>
#include <mpfr.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/hash61.h"
#include "base/os/machine.h"
#include "support/big_words.h"
#include "support/testing.h"

enum { SPARE_BITS = 192 };

/* Sets the ratio p / q of term k to the one before, and t / q = the term's own factor times that.
 */
typedef void term_function(mpz_t p, mpz_t q, mpz_t t, uint64_t k);

/* Ramanujan (1914): 9801 / (pi sqrt 8) = sum of (4k)! (1103 + 26390 k) / (k!^4 396^(4k)) */
static void ramanujan(mpz_t p, mpz_t q, mpz_t t, uint64_t k) {
    mpz_set(p, big_word(k ? (4 * k - 3) * (2 * k - 1) : 1));
    mpz_mul_ui(p, p, k ? 4 * k - 1 : 1);
    mpz_ui_pow_ui(q, k ? k : 1, 3);
    mpz_mul(q, q, big_word(k ? UINT64_C(396) * 396 * 396 * 396 / 8 : 1));
    mpz_mul(t, p, big_word(1103 + 26390 * k));
}

/* Amdeberhan and Zeilberger (1997):
 * 64 zeta(3) = sum of (-1)^k k!^10 (205 k^2 + 250 k + 77) / (2k + 1)!^5 */
static void amdeberhan(mpz_t p, mpz_t q, mpz_t t, uint64_t k) {
    mpz_ui_pow_ui(p, k ? k : 1, 5);
    mpz_mul_si(p, p, k ? -1 : 1);
    mpz_ui_pow_ui(q, k ? 4 * k + 2 : 1, 5);
    mpz_mul(t, p, big_word((205 * k + 250) * k + 77));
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

static void set_by_series(mpfr_t x, term_function *term, uint64_t bits_a_term) {
    mpz_t p, q, t;
    mpz_inits(p, q, t, NULL);
    split(term, p, q, t, 0, (uint64_t)mpfr_get_prec(x) / bits_a_term + 4);
    mpfr_set_z(x, t, MPFR_RNDN);
    mpfr_div_z(x, x, q, MPFR_RNDN);
    mpz_clears(p, q, t, NULL);
}

/* MPFR's own pi and zeta(3) would be too slow. `y` is scratch. */
static void evaluate(mpfr_t x, mpfr_t y, const char *name) {
    if (strncmp(name, "sqrt", 4) == 0) {
        mpfr_sqrt_ui(x, strtoul(name + 4, NULL, 10), MPFR_RNDN);
    } else if (strncmp(name, "log", 3) == 0) {
        mpfr_set_ui(y, strtoul(name + 3, NULL, 10), MPFR_RNDN);
        mpfr_log(x, y, MPFR_RNDN);
    } else if (strcmp(name, "pi") == 0) {
        set_by_series(y, ramanujan, 26);
        mpfr_sqrt_ui(x, 8, MPFR_RNDN);
        mpfr_mul(x, x, y, MPFR_RNDN);
        mpfr_ui_div(x, 9801, x, MPFR_RNDN);
    } else if (strcmp(name, "e") == 0) {
        mpfr_set_ui(y, 1, MPFR_RNDN);
        mpfr_exp(x, y, MPFR_RNDN);
    } else if (strcmp(name, "phi") == 0) {
        mpfr_sqrt_ui(x, 5, MPFR_RNDN);
        mpfr_add_ui(x, x, 1, MPFR_RNDN);
        mpfr_div_ui(x, x, 2, MPFR_RNDN);
    } else if (strcmp(name, "zeta3") == 0) {
        set_by_series(x, amdeberhan, 10);
        mpfr_div_ui(x, x, 64, MPFR_RNDN);
    } else if (strcmp(name, "catalan") == 0) {
        mpfr_const_catalan(x, MPFR_RNDN);
    } else if (strcmp(name, "lemniscate") == 0) { /* 2 pi / agm(1, sqrt 2), after Gauss */
        mpfr_sqrt_ui(x, 2, MPFR_RNDN);
        mpfr_set_ui(y, 1, MPFR_RNDN);
        mpfr_agm(y, x, y, MPFR_RNDN);
        mpfr_const_pi(x, MPFR_RNDN);
        mpfr_div(x, x, y, MPFR_RNDN);
        mpfr_mul_ui(x, x, 2, MPFR_RNDN);
    } else {
        assert_string_equal(name, "gamma");
        mpfr_const_euler(x, MPFR_RNDN);
    }
}

char *oracle_digits(const struct constant *constant, uint64_t count, unsigned base) {
    mpz_t scaled;
    mpz_init(scaled);
    mpz_ui_pow_ui(scaled, base, count);
    mpfr_t x, y;
    mpfr_inits2((mpfr_prec_t)mpz_sizeinbase(scaled, 2) + SPARE_BITS, x, y, (mpfr_ptr)NULL);
    evaluate(x, y, constant->name);
    assert_int_equal(mpfr_get_ui(x, MPFR_RNDZ), constant->integer_part);
    mpfr_frac(x, x, MPFR_RNDZ);
    mpfr_add_ui(x, x, 1, MPFR_RNDZ); /* to keep leading zeros */
    mpfr_mul_z(x, x, scaled, MPFR_RNDZ);
    mpfr_get_z(scaled, x, MPFR_RNDZ);
    char *text = malloc(count + 4);
    assert_non_null(text);
    mpz_get_str(text, (int)base, scaled);
    memmove(text, text + 1, count + 1);
    mpfr_clears(x, y, (mpfr_ptr)NULL);
    mpfr_free_cache();
    mpz_clear(scaled);
    return text;
}

const struct constant *constant_of(const char *name) {
    static struct constant found[64];
    static unsigned next;
    struct constant *constant = &found[next++ % 64];
    char first[CONSTANT_NAME_BYTES + 1];
    snprintf(first, sizeof first, "%.*s", (int)strcspn(name, "'"), name);
    struct context context;
    context_init(&context);
    assert_int_equal(constant_find(&context, constant, first, strchr(name, '\'')), MILU_OK);
    return constant;
}

const struct constant *sample_constant(unsigned index) {
    static const char *const names[SAMPLE_CONSTANTS] = {
        "pi",          "gamma",      "zeta3",         "sqrt2",        "e",
        "log10",       "lemniscate", "catalan",       "phi",          "log2",
        "pi'",         "e'",         "log2'",         "zeta3'",       "catalan'",
        "lemniscate'", "sqrt49",     "sqrt999999999", "log759250125", "log536870913"};
    return constant_of(names[index % SAMPLE_CONSTANTS]);
}

uint64_t digits_like_pi(const struct constant *constant, uint64_t digits) {
    double cost = 0;
    for (unsigned step = 0; step < constant_steps(constant); step++)
        cost += constant_step_cost(constant, step, 10000);
    return (uint64_t)ceil((double)digits / fmax(1, cost));
}

uint64_t published_hash(const struct constant *constant, uint64_t digits) {
    static const struct {
        const char *name;
        uint64_t million, ten_million;
    } hashes[] = {{"pi", 404089929205932130, 674276748858972329},
                  {"e", 1671483603175254900, 1097004791840357337},
                  {"sqrt2", 1667497326575606817, 1575565259932045315},
                  {"phi", 1565117038844589269, 1861490692387641515},
                  {"log2", 2137329331986983984, 1498844399084650316},
                  {"log10", 1155335237249546129, 657621110027195567},
                  {"zeta3", 452046854001924539, 736426859981621244},
                  {"catalan", 609146920609449948, 1991658500209565645},
                  {"lemniscate", 828869078297062898, 1529642149318634858},
                  {"gamma", 382612267620472349, 1619802019730642374}};
    for (size_t i = 0; i < sizeof hashes / sizeof *hashes; i++)
        if (strcmp(hashes[i].name, constant->name) == 0)
            return digits == 1000000    ? hashes[i].million
                   : digits == 10000000 ? hashes[i].ten_million
                                        : 0;
    return 0;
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

/* The refusal's message touches new code, so the run gets the resident size from before it. */
void limit_to_least_memory(struct context *context, struct digits_request *request) {
    request->limits.resident = machine_resident_bytes();
    request->limits.memory = 1;
    struct plan_needs least;
    assert_int_equal(digits_plan(context, &least, request), MILU_NO_MEMORY);
    assert_non_null(strstr(context->message, "--memory"));
    request->limits.memory = least.memory_bytes;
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
    tuning.cache_bytes = random_size(seed, MACHINE_CACHE_MIN, MACHINE_CACHE_MAX);
    return tuning;
}
