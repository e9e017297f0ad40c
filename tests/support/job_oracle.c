#include "support/job_oracle.h"

#include <gmp.h>
#include <stdlib.h>
#include <string.h>

#include "support/big_words.h"

static void choose_window(struct product_shape *shape, uint64_t *seed) {
    uint64_t span = product_span(shape, 0);
    shape->result[0].first = random_between(seed, 0, span);
    shape->result[0].count = random_between(seed, 1, span - shape->result[0].first + 3);
}

static void choose_shift(struct product_operand *operand, uint64_t *seed) {
    operand->shift = random_between(seed, 0, operand->limbs - 1);
    operand->limbs -= operand->shift;
}

/* Half of these are middle products that wrap as far as they may. */
static struct product_shape loose_shape(uint64_t limbs, uint64_t *seed) {
    if (random_word(seed) & 1) {
        uint64_t a = random_between(seed, 1, limbs - 1);
        struct product_shape shape = product_plain(a, limbs - a);
        choose_window(&shape, seed);
        return shape;
    }
    uint64_t b = random_between(seed, 1, limbs - 1);
    struct product_shape shape = product_plain(limbs, b);
    shape.result[0].first = b;
    shape.result[0].count = limbs - b;
    if (random_word(seed) % 4 == 0)
        choose_shift(&shape.operand[0], seed);
    return shape;
}

/* T1 * Q2 + P1 * T2, Q1 * Q2 and P1 * P2 over the operands T1, Q2, P1, T2, Q1, P2. */
static struct product_shape merge_shape(unsigned results, uint64_t limbs, uint64_t *seed) {
    static const uint64_t share[PRODUCT_OPERANDS_MAX] = {61, 53, 37, 61, 53, 37};
    struct product_shape shape = {.operands = 3 + results,
                                  .results = results,
                                  .result = {{.terms = 2, .term = {{0, 1}, {2, 3}}},
                                             {.terms = 1, .term = {{4, 1}}},
                                             {.terms = 1, .term = {{2, 5}}}}};
    for (unsigned i = 0; i < shape.operands; i++) {
        uint64_t most = word_max((limbs - 1) * share[i] / 122, 1);
        shape.operand[i].limbs = most - random_between(seed, 0, word_min(most - 1, 3));
    }
    shape.operand[0].shift = limbs - 1 - shape.operand[0].limbs - shape.operand[1].limbs;
    for (unsigned i = 0; i < results; i++)
        shape.result[i].count = product_span(&shape, i) + shape.result[i].terms - 1;
    return shape;
}

struct product_shape job_random_shape(enum job_kind kind, uint64_t limbs, uint64_t *seed) {
    if (kind == JOB_MERGE || kind == JOB_FOLD)
        return merge_shape(kind == JOB_MERGE ? 3 : 2, limbs, seed);
    uint64_t a =
        kind == JOB_PLAIN || kind == JOB_SQUARE ? limbs / 2 : random_size(seed, 1, limbs - 1);
    if (random_word(seed) & 1)
        a = limbs - a;
    struct product_shape shape = product_plain(a, limbs - a);
    if (kind == JOB_SQUARE) {
        shape = product_plain(limbs / 2, limbs / 2);
        shape.operands = 1;
        shape.result[0].term[0].b = 0;
    } else if (kind == JOB_SHIFTED) {
        choose_shift(&shape.operand[0], seed);
        choose_shift(&shape.operand[1], seed);
    } else if (kind == JOB_WRAPPED) {
        shape = loose_shape(limbs, seed);
        shape.mode = PRODUCT_WRAPPED;
    } else if (kind == JOB_WINDOW || kind == JOB_CHECKED) {
        choose_window(&shape, seed);
        shape.mode = kind == JOB_CHECKED ? PRODUCT_CHECKED : PRODUCT_EXACT;
    }
    return shape;
}

static uint64_t *spoiled_limbs(uint64_t count) {
    uint64_t *limbs = malloc(count * sizeof *limbs);
    assert_non_null(limbs);
    return memset(limbs, 0xa5, count * sizeof *limbs);
}

void job_init(struct job *job, const struct product_shape *shape, enum fill fill, uint64_t *seed) {
    *job = (struct job){.shape = *shape};
    for (unsigned i = 0; i < shape->operands; i++) {
        uint64_t *limbs = spoiled_limbs(shape->operand[i].limbs);
        random_fill(limbs, shape->operand[i].limbs, fill, seed);
        job->operand[i] = limbs;
    }
    for (unsigned i = 0; i < shape->results; i++)
        job->result[i] = spoiled_limbs(shape->result[i].count);
    if (shape->mode == PRODUCT_CHECKED)
        job->below = spoiled_limbs(1);
}

void job_init_random(struct job *job, enum job_kind kind, uint64_t limbs, enum fill fill,
                     uint64_t *seed) {
    struct product_shape shape = job_random_shape(kind, limbs, seed);
    job_init(job, &shape, fill, seed);
}

void job_clear(struct job *job) {
    for (unsigned i = 0; i < job->shape.operands; i++)
        free((void *)job->operand[i]);
    for (unsigned i = 0; i < job->shape.results; i++)
        free(job->result[i]);
    free(job->below);
}

static void add_term(mpz_t sum, const struct job *job, struct product_term term) {
    struct product_operand a = job->shape.operand[term.a];
    struct product_operand b = job->shape.operand[term.b];
    mpz_t x, y, product;
    mpz_init(product);
    mpz_mul(product, mpz_roinit_n(x, job->operand[term.a], (mp_size_t)a.limbs),
            mpz_roinit_n(y, job->operand[term.b], (mp_size_t)b.limbs));
    mpz_mul_2exp(product, product, 64 * (a.shift + b.shift));
    mpz_add(sum, sum, product);
    mpz_clear(product);
}

static bool result_is_right(const struct job *job, unsigned result) {
    const struct product_window *window = &job->shape.result[result];
    mpz_t sum, below, given;
    mpz_inits(sum, below, NULL);
    for (unsigned i = 0; i < window->terms; i++)
        add_term(sum, job, window->term[i]);
    mpz_fdiv_r_2exp(below, sum, 64 * window->first);
    bool right = job->shape.mode != PRODUCT_CHECKED || big_residue(below) == *job->below;

    unsigned long slack = job->shape.mode == PRODUCT_WRAPPED ? PRODUCT_SLACK - 1 : 0;
    mpz_fdiv_q_2exp(sum, sum, 64 * window->first);
    mpz_sub(sum, sum, mpz_roinit_n(given, job->result[result], (mp_size_t)window->count));
    mpz_add_ui(sum, sum, slack);
    mpz_fdiv_r_2exp(sum, sum, 64 * window->count);
    right = right && mpz_cmp_ui(sum, 2 * slack) <= 0;
    mpz_clears(sum, below, NULL);
    return right;
}

void job_check(const struct job *job) {
    for (unsigned i = 0; i < job->shape.results; i++) {
        const struct product_window *window = &job->shape.result[i];
        if (!result_is_right(job, i))
            fail_msg("result %u of %u is wrong: mode %d, span %lu, first %lu, count %lu", i,
                     job->shape.results, (int)job->shape.mode,
                     (unsigned long)product_span(&job->shape, i), (unsigned long)window->first,
                     (unsigned long)window->count);
    }
}
