#include "api_support.h"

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
