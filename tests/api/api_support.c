#include "api_support.h"

#include <ctype.h>
#include <gmp.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "support/job_oracle.h"

milu_context *context_with(const char *const *options) {
    milu_context *context = milu_create();
    assert_non_null(context);
    for (; *options; options += 2)
        assert_succeeds(context, milu_set(context, options[0], options[1]));
    return context;
}

void assert_succeeds(const milu_context *context, milu_status status) {
    if (status != MILU_OK)
        fail_msg("%s: %s", milu_status_text(status), milu_message(context));
}

void assert_fails(const milu_context *context, milu_status status, milu_status wanted,
                  const char *text) {
    assert_int_equal(status, wanted);
    if (!strstr(milu_message(context), text))
        fail_msg("'%s' lacks '%s'", milu_message(context), text);
}

void assert_product(milu_context *context, uint64_t a_limbs, uint64_t b_limbs, enum fill fill,
                    uint64_t *seed) {
    uint64_t m = a_limbs;
    uint64_t n = b_limbs == SQUARE ? m : b_limbs;
    uint64_t *a = test_malloc(m * sizeof *a);
    uint64_t *other = test_malloc(n * sizeof *other);
    uint64_t *ours = test_malloc((m + n) * sizeof *ours);
    uint64_t *theirs = test_malloc((m + n) * sizeof *theirs);
    const uint64_t *b = b_limbs == SQUARE ? a : other;
    random_fill(a, m, fill, seed);
    random_fill(other, n, fill, seed);
    if (m >= n)
        mpn_mul(theirs, a, (mp_size_t)m, b, (mp_size_t)n);
    else
        mpn_mul(theirs, b, (mp_size_t)n, a, (mp_size_t)m);
    assert_succeeds(context, milu_mul(context, ours, a, m, b, n));
    if (memcmp(ours, theirs, (m + n) * sizeof *ours) != 0)
        fail_msg("%" PRIu64 " by %" PRIu64 " limbs with fill %d differs from GMP", m, n, fill);
    test_free(theirs);
    test_free(ours); /* checks cmocka's guard bytes */
    test_free(other);
    test_free(a);
}

void assert_job(milu_context *context, const struct job *job) {
    unsigned b = job->shape.operands - 1;
    assert_succeeds(context,
                    milu_mul(context, job->result[0], job->operand[0], job->shape.operand[0].limbs,
                             job->operand[b], job->shape.operand[b].limbs));
    job_check(job);
}

void assert_hard_product(milu_context *context, enum hard_family family, enum isa isa,
                         uint64_t least, uint64_t most, uint64_t *seed) {
    uint64_t limbs = random_size(seed, least, most);
    uint64_t kind = random_between(seed, 0, 3);
    struct product_shape shape =
        kind == 0 ? job_random_shape(JOB_SQUARE, 2 * limbs, seed)
                  : product_plain(limbs, kind == 1 ? random_size(seed, least, most) : limbs);
    struct job job;
    job_init(&job, &shape, FILL_ONES, seed);
    hard_fill(&job, family, isa, seed);
    assert_job(context, &job);
    job_clear(&job);
}

void assert_products(milu_context *context, uint64_t most) {
    uint64_t seed = most;
    for (enum fill fill = 0; fill < FILL_KINDS; fill++) {
        for (uint64_t n = 1; n <= most; n = 4 * n + fill) {
            assert_product(context, n, n, fill, &seed);
            assert_product(context, n, SQUARE, fill, &seed);
            assert_product(context, most, n, fill, &seed);
        }
        for (int i = 0; i < 12; i++)
            assert_product(context, random_size(&seed, 1, most), random_size(&seed, 1, most), fill,
                           &seed);
    }
}

/* Memory with cmocka's guard bytes around it, and its pattern within. */
struct array {
    uint64_t *limbs, count;
};

static struct array array_for(uint64_t count) {
    return (struct array){test_malloc(count * sizeof(uint64_t)), count};
}

static uint64_t padding(uint64_t *seed) {
    return random_word(seed) % 2 ? 0 : random_size(seed, 1, 300);
}

static struct array array_of(const mpz_t value, uint64_t *seed) {
    struct array array = array_for(mpz_size(value) + padding(seed));
    for (uint64_t i = 0; i < array.count; i++)
        array.limbs[i] = mpz_getlimbn(value, (mp_size_t)i);
    return array;
}

/* Frees the array. */
static void assert_array(struct array array, const mpz_t expected) {
    assert_limbs_equal(array.limbs, array.count, expected);
    test_free(array.limbs);
}

void assert_division(milu_context *context, uint64_t a_limbs, uint64_t d_limbs, uint64_t *seed) {
    mpz_t a, d, quotient, remainder;
    mpz_inits(a, d, quotient, remainder, NULL);
    hard_division(a, d, a_limbs, d_limbs, seed);
    mpz_tdiv_qr(quotient, remainder, a, d);
    struct array x = array_of(a, seed), y = array_of(d, seed);
    struct array q = array_for(mpz_size(a) - d_limbs + 1 + padding(seed)), r = array_for(y.count);
    assert_succeeds(context, milu_divrem(context, q.limbs, q.count, r.limbs, x.limbs, x.count,
                                         y.limbs, y.count));
    assert_array(q, quotient);
    assert_array(r, remainder);
    assert_array(x, a);
    assert_array(y, d);
    mpz_clears(a, d, quotient, remainder, NULL);
}

void assert_root(milu_context *context, uint64_t limbs, uint64_t *seed) {
    mpz_t a, root, remainder;
    mpz_inits(a, root, remainder, NULL);
    hard_radicand(a, limbs, seed);
    mpz_sqrtrem(root, remainder, a);
    struct array x = array_of(a, seed), s = array_for((x.count + 1) / 2), r = array_for(x.count);
    assert_succeeds(context, milu_sqrtrem(context, s.limbs, r.limbs, x.limbs, x.count));
    assert_array(s, root);
    assert_array(r, remainder);
    assert_array(x, a);
    mpz_clears(a, root, remainder, NULL);
}

void assert_text(milu_context *context, uint64_t limbs, int base, uint64_t *seed) {
    mpz_t a;
    mpz_init(a);
    hard_decimal(a, limbs, seed);
    struct array x = array_of(a, seed);
    size_t zeros = padding(seed), size = milu_text_size(x.count, base), length;
    char *text = test_malloc(zeros + size), *expected = mpz_get_str(NULL, base, a);
    assert_succeeds(context,
                    milu_to_text(context, text + zeros, size, &length, x.limbs, x.count, base));
    assert_true(length == strlen(expected) && strcmp(text + zeros, expected) == 0);
    assert_array(x, a);

    memset(text, '0', zeros);
    length += zeros;
    for (size_t i = 0; i < length; i += 3)
        text[i] = (char)toupper(text[i]);
    text[length] = '9'; /* which is not part of it */
    x = array_for(milu_text_limbs(length, base));
    assert_succeeds(context, milu_from_text(context, x.limbs, x.count, text, length, base));
    assert_array(x, a);
    free(expected);
    test_free(text);
    mpz_clear(a);
}

void assert_integers(milu_context *context, uint64_t least, uint64_t most, int rounds,
                     uint64_t *seed) {
    for (int round = 0; round < rounds; round++) {
        uint64_t n = random_size(seed, least, most);
        assert_division(context, 2 * n, n, seed);
        assert_division(context, n + random_size(seed, 1, most) - 1, n, seed);
        assert_division(context, most + n, random_size(seed, 1, n), seed);
        assert_root(context, n, seed);
        assert_text(context, n, 10, seed);
        assert_text(context, n, 16, seed);
    }
}
