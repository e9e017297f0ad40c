/* The blocked product on the worst operands, with windows that start and end at every limb. */
#include <gmp.h>
#include <stdlib.h>

#include "mul/blocked.h"
#include "mul/cpu/basecase.h"
#include "mul/cpu/mul_blocked.h"
#include "mul/cpu/mul_unbalanced.h"
#include "support/job_oracle.h"

static const enum product_mode modes[] = {PRODUCT_EXACT, PRODUCT_WRAPPED, PRODUCT_CHECKED};

/* a0 b0 + a1 b1, with shifts, and with the longer factor first in one term and last in the other.
 */
static struct product_shape sum_shape(enum product_mode mode, uint64_t scale, uint64_t first,
                                      uint64_t count) {
    return (struct product_shape){
        .mode = mode,
        .operands = 4,
        .results = 1,
        .operand = {{9 * scale, 2}, {5 * scale, 0}, {4 * scale, 1}, {11 * scale, 1}},
        .result = {{2, {{0, 1}, {2, 3}}, first, count}}};
}

static void add_product(mpz_t sum, struct piece piece) {
    mpz_t a, b;
    mpz_inits(a, b, NULL);
    mpz_setbit(a, 64 * piece.a.count);
    mpz_setbit(b, 64 * piece.b.count);
    mpz_sub_ui(a, a, 1);
    mpz_sub_ui(b, b, 1);
    mpz_mul_2exp(a, a, 64 * piece.offset);
    mpz_addmul(sum, a, b);
    mpz_clears(a, b, NULL);
}

static void assert_within_operands(const struct product_shape *shape, struct piece piece) {
    struct product_operand a = shape->operand[piece.a.operand], b = shape->operand[piece.b.operand];
    assert_in_range(piece.a.count, 1, a.limbs - piece.a.first);
    assert_in_range(piece.b.count, 1, b.limbs - piece.b.first);
    assert_int_equal(piece.offset, a.shift + piece.a.first + b.shift + piece.b.first);
}

/* With all-ones limbs, the pieces lose nothing below an exact window's top, and less than one unit
 * of a wrapped window. */
static void assert_pieces_cover(const struct product_shape *shape,
                                const struct blocking *blockings) {
    struct product_window window = shape->result[0];
    struct piece pieces[512];
    mpz_t lost, found;
    mpz_inits(lost, found, NULL);
    for (unsigned t = 0; t < window.terms; t++) {
        struct product_operand a = shape->operand[window.term[t].a];
        struct product_operand b = shape->operand[window.term[t].b];
        add_product(lost, (struct piece){{0, 0, a.limbs}, {0, 0, b.limbs}, a.shift + b.shift});
    }
    unsigned count = blocking_pieces(pieces, shape, blockings, PIECES_BY_OFFSET);
    for (unsigned i = 0; i < count; i++) {
        assert_within_operands(shape, pieces[i]);
        assert_in_range(pieces[i].offset, i ? pieces[i - 1].offset : 0,
                        window.first + window.count - 1);
        add_product(found, pieces[i]);
    }
    mpz_sub(lost, lost, found);
    mpz_fdiv_r_2exp(lost, lost, 64 * (window.first + window.count));
    mpz_fdiv_q_2exp(lost, lost, shape->mode == PRODUCT_WRAPPED ? 64 * window.first : 0);
    assert_int_equal(mpz_sgn(lost), 0);
    mpz_clears(lost, found, NULL);
}

static void test_pieces_cover_every_window(void **state) {
    (void)state;
    static const uint64_t blocks[][2] = {{1, 1}, {2, 1}, {3, 2}, {4, 4}, {7, 3}, {16, 16}};
    for (unsigned m = 0; m < 2; m++)
        for (uint64_t first = 0; first <= 19; first++)
            for (uint64_t count = 1; first + count <= 20; count++)
                for (size_t b = 0; b < sizeof blocks / sizeof *blocks; b++) {
                    struct product_shape shape = sum_shape(modes[m], 1, first, count);
                    struct blocking blockings[] = {
                        {blocking_of(&shape, 0).whole, blocks[b][0], blocks[b][1]},
                        {blocking_of(&shape, 1).whole, blocks[b][0], blocks[b][1]}};
                    assert_pieces_cover(&shape, blockings);
                }
}

static void test_fitted_pieces_keep_to_their_limits(void **state) {
    (void)state;
    struct product_shape shape = product_plain(37, 100);
    struct piece pieces[16];
    for (uint64_t limbs = 0; limbs <= 140; limbs++) {
        struct blocking blocking = blocking_of(&shape, 0);
        assert_int_equal(blocking_fit(&blocking, limbs, 16),
                         limbs >= 32); /* 8 x 2 pieces of 13 + 19 */
        if (limbs < 32)
            continue;
        unsigned count = blocking_pieces(pieces, &shape, &blocking, PIECES_BY_BLOCK);
        assert_int_equal(count == 1, limbs >= 137);
        for (unsigned i = 0; i < count; i++)
            assert_true(pieces[i].a.count + pieces[i].b.count <= limbs);
        assert_pieces_cover(&shape, &blocking);
    }
}

/* In less and less memory, down to the most pieces, where their errors add up furthest. */
static void assert_on_cpu(const struct multiplier *multiplier, const struct product_shape *shape) {
    for (uint64_t bytes = UINT64_MAX - 1, before = 0; bytes != before;) {
        struct job job;
        before = bytes;
        bytes = mul_blocked_cost(shape, (struct budget){multiplier, 1, bytes / 2}).bytes;
        char *workspace = workspace_allocate(bytes);
        job_init(&job, shape, FILL_ONES, &(uint64_t){1});
        mul_blocked(multiplier, &job,
                    &(struct job_call){multiplier->context, 1, {workspace, bytes}});
        job_check(&job);
        job_clear(&job);
        workspace_free(workspace);
    }
}

static void test_the_cpu_at_the_edges_of_its_blocks(void **state) {
    (void)state;
    enum { SCALE = 1200 };
    static const uint64_t edges[] = {0,
                                     1,
                                     3,
                                     4 * SCALE + 2,
                                     9 * SCALE + 1,
                                     14 * SCALE + 2,
                                     15 * SCALE + 1,
                                     15 * SCALE + 2,
                                     15 * SCALE + 5};
    struct context context;
    struct multiplier multiplier;
    context_init(&context);
    struct tuning tuning = tuning_default(context.isa);
    multiplier_init(&multiplier, &context, &tuning, 16 * (uint64_t)SCALE);
    assert_int_equal(multiplier_load(&multiplier), MILU_OK);
    for (unsigned m = 0; m < 3; m++)
        for (size_t high = 1; high < sizeof edges / sizeof *edges; high++)
            for (size_t low = 0; low < high; low++) {
                if (tests_are_small() && (m + 3 * (high * 9 + low)) % 67 != 0)
                    continue;
                struct product_shape shape =
                    sum_shape(modes[m], SCALE, edges[low], edges[high] - edges[low]);
                assert_on_cpu(&multiplier, &shape);
            }
    multiplier_clear(&multiplier);
}

/* In exactly the workspace that it asks for, from the fastest method down to the leanest. */
static void test_a_long_operand_in_blocks(void **state) {
    (void)state;
    static const uint64_t sizes[][2] = {{8001, 1000}, {30001, 1000}, {80000, 9000}, {600000, 3}};
    struct context context;
    struct multiplier multiplier;
    context_init(&context);
    struct tuning tuning = tuning_default(context.isa);
    tuning.unbalanced_ratio = 8;
    multiplier_init(&multiplier, &context, &tuning, 90000);
    assert_int_equal(multiplier_load(&multiplier), MILU_OK);
    struct product_shape shape = product_plain(8000, 1000);
    assert_false(mul_unbalanced_applies(&multiplier, &shape));
    for (size_t i = 0; i < scaled(2, sizeof sizes / sizeof *sizes); i++) {
        shape = product_plain(sizes[i][0], sizes[i][1]);
        assert_true(mul_unbalanced_applies(&multiplier, &shape));
        for (uint64_t bytes = UINT64_MAX, before = 0; bytes != before;) {
            struct job job;
            before = bytes;
            bytes = mul_unbalanced_workspace(&multiplier, &shape, 2, bytes / 4 * 3);
            char *workspace = workspace_allocate(bytes);
            job_init(&job, &shape, i % 2 ? FILL_RANDOM : FILL_ONES, &(uint64_t){1});
            mul_unbalanced(&multiplier, &job, (struct workspace){workspace, bytes}, 2);
            job_check(&job);
            job_clear(&job);
            workspace_free(workspace);
        }
    }
    multiplier_clear(&multiplier);
}

/* Every way for the operand to end: in a block, or between two. */
static void test_an_operand_longer_than_gmp_can_count(void **state) {
    (void)state;
    uint64_t seed = 2;
    limit_gmp_lengths(7);
    for (uint64_t a = 1; a <= 40; a++)
        for (uint64_t b = 1; b <= 10; b++) {
            struct job job;
            struct product_shape shape = product_plain(a, b);
            job_init(&job, &shape, (enum fill)((a + b) % FILL_KINDS), &seed);
            basecase_product(job.result[0], job.operand[0], a, job.operand[1], b);
            job_check(&job);
            job_clear(&job);
        }
    limit_gmp_lengths(0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_pieces_cover_every_window),
        cmocka_unit_test(test_fitted_pieces_keep_to_their_limits),
        cmocka_unit_test(test_the_cpu_at_the_edges_of_its_blocks),
        cmocka_unit_test(test_a_long_operand_in_blocks),
        cmocka_unit_test(test_an_operand_longer_than_gmp_can_count),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
