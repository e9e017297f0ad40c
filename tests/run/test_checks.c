/* Faults must never give wrong digits with success. */
#include <stdlib.h>
#include <string.h>

#include "base/hash61.h"
#include "run/plan/plan.h"
#include "support/pi_oracle.h"
#include "support/testing.h"

/* An engine table that flips one bit in the output of one call. */
static struct {
    const struct engine_table *real;
    const struct digit_stream *stream;
    uint64_t calls_left; /* before the faulty one */
    uint64_t seed;
} saboteur;

static bool strikes(void) {
    return saboteur.calls_left-- == 0;
}

static void maybe_flip(void *data, uint64_t bits) {
    if (!strikes())
        return;
    uint64_t bit = random_between(&saboteur.seed, 0, bits - 1);
    ((unsigned char *)data)[bit / 8] ^= 1U << bit % 8;
}

static milu_status maybe_flip_number(struct engine *engine, struct number *number) {
    if (!number || !strikes())
        return MILU_OK;
    struct slice place = {number, random_between(&saboteur.seed, 0, number->limbs - 1), 1};
    uint64_t limb;
    TRY(saboteur.real->load(engine, &limb, place));
    limb ^= UINT64_C(1) << random_between(&saboteur.seed, 0, 63);
    return saboteur.real->store(engine, place, &limb);
}

static milu_status faulty_store(struct engine *engine, struct slice to, const uint64_t *limbs) {
    TRY(saboteur.real->store(engine, to, limbs));
    return maybe_flip_number(engine, to.number);
}

static milu_status faulty_load(struct engine *engine, uint64_t *limbs, struct slice from) {
    TRY(saboteur.real->load(engine, limbs, from));
    maybe_flip(limbs, 64 * from.count);
    return MILU_OK;
}

static milu_status faulty_combine(struct engine *engine, struct number *result, struct addend a,
                                  struct addend b, bool subtract) {
    TRY(saboteur.real->combine(engine, result, a, b, subtract));
    return maybe_flip_number(engine, result);
}

static milu_status faulty_multiply(struct engine *engine, struct number *const *results,
                                   uint64_t *below, const struct slice *operands,
                                   const struct product_shape *shape) {
    TRY(saboteur.real->multiply(engine, results, below, operands, shape));
    if (below)
        maybe_flip(below, 61);
    for (unsigned i = 0; i < shape->results; i++)
        TRY(maybe_flip_number(engine, results[i]));
    return MILU_OK;
}

static milu_status faulty_residue(struct engine *engine, uint64_t *residue, struct slice of) {
    TRY(saboteur.real->residue(engine, residue, of));
    maybe_flip(residue, 61);
    return MILU_OK;
}

static milu_status faulty_sum_terms(struct engine *engine, struct number *const *sums,
                                    struct term_range terms, struct common_factor factor) {
    TRY(saboteur.real->sum_terms(engine, sums, terms, factor));
    for (unsigned part = 0; part < SUM_PARTS; part++)
        TRY(maybe_flip_number(engine, sums[part]));
    return MILU_OK;
}

static milu_status faulty_put(void *self, char *digits, uint64_t count) {
    maybe_flip(digits, 8 * count);
    return saboteur.stream->put(self, digits, count);
}

static milu_status faulty_convert(struct engine *engine, const struct digit_stream *stream,
                                  struct number *node, const struct radix_tree *tree,
                                  unsigned level) {
    saboteur.stream = stream;
    return saboteur.real->convert(engine, &(struct digit_stream){faulty_put, stream->self}, node,
                                  tree, level);
}

static milu_status sabotaged_attempt(struct run *run, const struct plan *plan) {
    assert_int_equal(plan->open(&run->engine, &plan->setup), MILU_OK);
    saboteur.real = run->engine->table;
    struct engine_table table = *saboteur.real;
    table.store = faulty_store;
    table.load = faulty_load;
    table.combine = faulty_combine;
    table.multiply = faulty_multiply;
    table.residue = faulty_residue;
    table.sum_terms = faulty_sum_terms;
    table.convert = faulty_convert;
    run->engine->table = &table;
    milu_status status = run_attempt(run);
    engine_close(run->engine);
    return status;
}

static void flip_each_operation(unsigned base, bool with_factors) {
    struct context context;
    context_init(&context);
    struct tuning tuning = tuning_default(context.isa);
    tuning.blocks = with_factors ? 1 : 3;
    tuning.block_terms_min = 64;
    tuning.bulk_terms = with_factors ? 1024 : 64;
    tuning.factor_levels = with_factors;
    tuning.factor_terms_min = 0;
    tuning.seed_limbs = 8;
    tuning.bulk_digits = 1000;
    tuning.leaf_digits = 100;
    struct digits_request request = {.digits = 5000, .base = base};
    char *expected = oracle_digits(request.digits, base);
    struct plan plan;
    assert_int_equal(plan_make(&context, &plan, &request, &tuning, tuning.guard_bits), MILU_OK);

    uint64_t flips = 0;
    uint64_t caught = 0;
    uint64_t rounds = getenv("MILU_TEST_FULL") ? 4 : 1;
    for (uint64_t round = 0; round < rounds; round++)
        for (uint64_t call = 0;; call++, flips++) {
            struct comparison comparison;
            comparison_init(&comparison, expected, false);
            struct digits_result result = {0};
            struct run run = {.context = &context,
                              .request = &request,
                              .sink = &comparison.sink,
                              .result = &result,
                              .guard_bits = tuning.guard_bits,
                              .limbs = run_limbs(&request, tuning.guard_bits)};
            saboteur.calls_left = call;
            milu_status status = sabotaged_attempt(&run, &plan);
            assert_true(status == MILU_OK || status == MILU_WRONG);
            assert_true(status == MILU_WRONG || !comparison.differs);
            assert_true((status == MILU_OK) == (comparison.count == request.digits));
            caught += status == MILU_WRONG;
            if (saboteur.calls_left <= call)
                break;
        }
    /* The others fell on bits that no digit depends on. */
    assert_true(flips > 50 * rounds);
    assert_true(caught > flips / 3);
    free(expected);
}

static void a_flip_in_any_operation_is_caught_or_harmless(void **state) {
    (void)state;
    flip_each_operation(10, false);
    flip_each_operation(16, false);
    flip_each_operation(10, true);
}

static void each_injected_fault_fires_its_check(void **state) {
    (void)state;
    static const char *const checks[] = {[FAULT_SERIES] = "tail",
                                         [FAULT_DIVIDE] = "residue",
                                         [FAULT_CONVERT] = "output",
                                         [FAULT_WRITE] = "output"};
    static const uint64_t sizes[] = {1, 2, 17, 1000, 30000};
    struct context context;
    context_init(&context);
    for (unsigned base = 10; base <= 16; base += 6) {
        char *expected = oracle_digits(30000, base);
        for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++)
            for (enum fault fault = FAULT_SERIES; fault <= FAULT_WRITE; fault++) {
                struct digits_request request = {.digits = sizes[i], .base = base, .fault = fault};
                struct digits_result result = assert_digits(&context, &request, expected);
                assert_int_equal(result.faults, 1);
                assert_string_equal(result.failed_check, checks[fault]);
            }
        free(expected);
    }
}

static void a_late_fault_is_retried_only_where_output_can_be_taken_back(void **state) {
    (void)state;
    struct context context;
    context_init(&context);
    struct tuning tuning = tuning_default(context.isa);
    tuning.bulk_digits = 2000;
    struct digits_request request = {
        .digits = 9000, .base = 10, .fault = FAULT_WRITE, .tuning = &tuning};
    char *expected = oracle_digits(request.digits, 10);
    assert_int_equal(assert_digits(&context, &request, expected).faults, 1);

    struct comparison pipe;
    comparison_init(&pipe, expected, false);
    struct digits_result result;
    assert_int_equal(digits_compute(&context, &result, &request, &pipe.sink), MILU_WRONG);
    assert_int_equal(result.faults, 1);
    assert_false(result.checked);
    assert_in_range(pipe.count, 1, request.digits - 1);
    free(expected);
}

static void count_attempts(void *attempts, const char *phase, double done) {
    *(int *)attempts += strcmp(phase, "series") == 0 && done == 0;
}

/* Six 9s follow digit 761, which is 19 bits and a little. */
static void a_doubtful_guard_extends_the_precision(void **state) {
    (void)state;
    char *expected = oracle_digits(761, 10);
    struct context context;
    context_init(&context);
    struct tuning tuning = tuning_default(context.isa);
    static const int cases[][2] = {{1, 6}, {5, 4}, {16, 2}, {32, 1}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        int attempts = 0;
        context.progress = count_attempts;
        context.listener = &attempts;
        tuning.guard_bits = (uint64_t)cases[i][0];
        assert_digits(&context,
                      &(struct digits_request){.digits = 761, .base = 10, .tuning = &tuning},
                      expected);
        assert_int_equal(attempts, cases[i][1]);
    }
    free(expected);
}

static void the_hash_takes_only_digits(void **state) {
    (void)state;
    for (unsigned base = 10; base <= 16; base += 6)
        for (int byte = 0; byte < 256; byte++)
            for (size_t place = 0; place < 19; place += 3) {
                char text[19];
                memset(text, '0', sizeof text);
                text[place] = (char)byte;
                const char *digit = memchr("0123456789abcdef", byte, base);
                uint64_t hash = 0;
                assert_int_equal(hash61_append(&hash, text, sizeof text, base), digit != NULL);
                uint64_t value = (uint64_t)(byte > '9' ? byte - 'a' + 10 : byte - '0');
                if (digit)
                    assert_int_equal(hash, hash61_multiply(value, hash61_power(base, 18 - place)));
            }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_flip_in_any_operation_is_caught_or_harmless),
        cmocka_unit_test(each_injected_fault_fires_its_check),
        cmocka_unit_test(a_late_fault_is_retried_only_where_output_can_be_taken_back),
        cmocka_unit_test(a_doubtful_guard_extends_the_precision),
        cmocka_unit_test(the_hash_takes_only_digits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
