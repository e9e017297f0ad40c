/* One bit is flipped in the output of each operation of a run in turn. No such run may give wrong
 * digits with success, and a fault in a step's own work may cost only that step. */
#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "engine/cpu/cpu.h"
#include "support/attempt.h"
#include "support/folder.h"
#include "support/host_card.h"
#include "support/mishap.h" /* whose syncs do not wait */

enum operation { NO_OPERATION, STORE, LOAD, COMBINE, MULTIPLY, RESIDUE, SUM_TERMS, CONVERT };

/* An engine table that flips one bit in one output. */
static struct {
    const struct engine_table *real;
    struct engine_table table;
    struct digit_stream stream;
    atomic_int_fast64_t outputs_left; /* before the faulty one */
    enum operation struck;
    const char *phase, *struck_phase;
    uint64_t seed;
} saboteur;

static bool is_struck(enum operation operation) {
    if (saboteur.outputs_left-- != 0)
        return false;
    saboteur.struck = operation;
    return true;
}

static void maybe_flip(enum operation operation, void *data, uint64_t bits) {
    if (!is_struck(operation))
        return;
    uint64_t bit = random_between(&saboteur.seed, 0, bits - 1);
    ((unsigned char *)data)[bit / 8] ^= 1U << bit % 8;
}

static milu_status maybe_flip_number(enum operation operation, struct engine *engine,
                                     struct number *number) {
    if (!number || !is_struck(operation))
        return MILU_OK;
    struct slice place = {number, random_between(&saboteur.seed, 0, number->limbs - 1), 1};
    uint64_t limb;
    TRY(saboteur.real->load(engine, &limb, place));
    limb ^= UINT64_C(1) << random_between(&saboteur.seed, 0, 63);
    return saboteur.real->store(engine, place, &limb);
}

static milu_status faulty_store(struct engine *engine, struct slice to, const uint64_t *limbs) {
    TRY(saboteur.real->store(engine, to, limbs));
    return maybe_flip_number(STORE, engine, to.number);
}

static milu_status faulty_load(struct engine *engine, uint64_t *limbs, struct slice from) {
    TRY(saboteur.real->load(engine, limbs, from));
    maybe_flip(LOAD, limbs, 64 * from.count);
    return MILU_OK;
}

static milu_status faulty_combine(struct engine *engine, struct number *result, struct addend a,
                                  struct addend b, bool subtract) {
    TRY(saboteur.real->combine(engine, result, a, b, subtract));
    return maybe_flip_number(COMBINE, engine, result);
}

static milu_status faulty_multiply(struct engine *engine, struct number *const *results,
                                   uint64_t *below, const struct slice *operands,
                                   const struct product_shape *shape) {
    TRY(saboteur.real->multiply(engine, results, below, operands, shape));
    if (below)
        maybe_flip(MULTIPLY, below, 61);
    for (unsigned i = 0; i < shape->results; i++)
        TRY(maybe_flip_number(MULTIPLY, engine, results[i]));
    return MILU_OK;
}

static milu_status faulty_residue(struct engine *engine, uint64_t *residue, struct slice of) {
    TRY(saboteur.real->residue(engine, residue, of));
    maybe_flip(RESIDUE, residue, 61);
    return MILU_OK;
}

static milu_status faulty_sum_terms(struct engine *engine, struct number *const *sums,
                                    struct term_range terms, struct common_factor factor) {
    TRY(saboteur.real->sum_terms(engine, sums, terms, factor));
    for (unsigned part = 0; part < PQT_PARTS; part++)
        TRY(maybe_flip_number(SUM_TERMS, engine, sums[part]));
    return MILU_OK;
}

static milu_status faulty_put(void *self, char *digits, uint64_t count) {
    maybe_flip(CONVERT, digits, 8 * count);
    return saboteur.stream.put(self, digits, count);
}

static milu_status faulty_convert(struct engine *engine, const struct digit_stream *stream,
                                  struct number *node, const struct radix_tree *tree,
                                  unsigned level) {
    saboteur.stream = *stream;
    return saboteur.real->convert(engine, &(struct digit_stream){faulty_put, stream->self}, node,
                                  tree, level);
}

static void sabotage(struct engine *engine) {
    if (saboteur.real != engine->table) {
        saboteur.real = engine->table;
        saboteur.table = *engine->table;
        saboteur.table.store = faulty_store;
        saboteur.table.load = faulty_load;
        saboteur.table.combine = faulty_combine;
        saboteur.table.multiply = faulty_multiply;
        saboteur.table.residue = faulty_residue;
        saboteur.table.sum_terms = faulty_sum_terms;
        saboteur.table.convert = faulty_convert;
    }
    engine->table = &saboteur.table;
}

static void arm(uint64_t output) {
    saboteur.outputs_left = (int64_t)output;
    saboteur.struck = NO_OPERATION;
    saboteur.struck_phase = NULL;
}

/* The first report after a strike tells in which phase that fell. */
static void follow_phases(void *self, const char *phase, double done) {
    (void)self, (void)done;
    if (saboteur.struck && !saboteur.struck_phase)
        saboteur.struck_phase = saboteur.phase;
    saboteur.phase = phase;
}

enum engine_kind { ON_CPU, ON_THREADS, OUT_OF_CORE, ON_HOST_CARD };

struct sweep {
    const struct constant *constant;
    enum engine_kind engine;
    unsigned base;
    bool with_factors;
};

static milu_status open_host_card(struct engine **engine, const struct engine_setup *setup) {
    struct gpu_tuning tuning = gpu_tuning_default();
    tuning.bulk_terms = setup->tuning.bulk_terms;
    tuning.bulk_digits = setup->tuning.bulk_digits;
    tuning.leaf_digits = setup->tuning.leaf_digits;
    return gpu_engine_open(engine, setup, &host_card_table, &tuning);
}

static struct tuning tuning_for(struct sweep sweep, uint64_t digits) {
    struct tuning tuning = tuning_default(sweep.engine == OUT_OF_CORE ? ISA_PORTABLE : isa_best());
    tuning.blocks = sweep.with_factors ? 1 : 3;
    tuning.block_terms_min = 64;
    tuning.bulk_terms = sweep.with_factors ? digits / 5 : digits / 80;
    tuning.factor_levels = sweep.with_factors;
    tuning.factor_terms_min = 0;
    tuning.seed_limbs = 8;
    tuning.bulk_digits = digits / 5;
    tuning.leaf_digits = 100;
    tuning.thread_limbs = tuning.ntt_shared = 32;
    tuning.thread_terms = 64;
    tuning.thread_digits = 200;
    return tuning;
}

static bool full(void) {
    return getenv("MILU_TEST_FULL") != NULL;
}

/* Whether the struck operation is one that its own step must mend. A wrong residue or load may look
 * like a number that has changed. Pi's division and root have no check of their own without a
 * scratch folder. */
static bool must_be_mended(const struct digits_request *request) {
    const char *phase = saboteur.struck_phase ? saboteur.struck_phase : saboteur.phase;
    bool checks_newton = !request->constant->bbp || request->limits.scratch.count;
    return saboteur.struck != RESIDUE && saboteur.struck != LOAD &&
           (strcmp(phase, "series") == 0 || (strcmp(phase, "divide") == 0 && checks_newton));
}

/* A first run counts the outputs. The slower engines then try a sample, which is larger if the test
 * is full. */
static void flip_each_output(struct sweep sweep) {
    struct context context;
    context_init(&context);
    context.threads = sweep.engine == ON_THREADS ? 3 : 1;
    if (sweep.engine == OUT_OF_CORE) /* so that the leaves of a series fit */
        context.isa = ISA_PORTABLE;
    context.progress = follow_phases;
    uint64_t size = sweep.engine == OUT_OF_CORE ? 60000 : sweep.with_factors ? 6000 : 4000;
    uint64_t digits = digits_like_pi(sweep.constant, size);
    if (sweep.engine == OUT_OF_CORE) /* so that its products still spill */
        digits = word_max(digits, size / 2);
    struct tuning tuning = tuning_for(sweep, size);
    struct digits_request request = {
        .constant = sweep.constant,
        .digits = digits,
        .base = sweep.base,
        .limits = {.tuning = &tuning,
                   .scratch = folders_one(sweep.engine == OUT_OF_CORE ? "scratch" : NULL)}};
    char *expected = oracle_digits(sweep.constant, digits, sweep.base);
    struct comparison comparison;
    struct attempt attempt;
    assert_int_equal(attempt_plan(&attempt, &context, &request, &comparison.sink), MILU_OK);
    if (sweep.engine == OUT_OF_CORE)
        assert_int_equal(
            attempt_spill(
                &attempt,
                (struct spill){.capacity = sweep.constant->step[0].compute ? 96 << 10 : 160 << 10}),
            MILU_OK);
    if (sweep.engine == ON_HOST_CARD)
        assert_int_equal(attempt_move(&attempt, open_host_card, 4 << 20), MILU_OK);
    assert_true(sweep.engine != OUT_OF_CORE || attempt.plan.spill.four_step_bytes);

    const struct run fresh = attempt.run;
    uint64_t flips = 0, caught = 0, mended = 0;
    uint64_t samples =
        (sweep.engine == OUT_OF_CORE    ? word_max(digits_like_pi(sweep.constant, 24), 6)
         : sweep.engine == ON_HOST_CARD ? 120
                                        : 1000) /
        scaled(sweep.engine <= ON_THREADS ? 30 : 6, SANITIZED ? 6 : 1);
    if (full())
        samples *= sweep.engine == OUT_OF_CORE ? 4 : 10;
    uint64_t stride = 1;
    for (int round = 0; round <= (full() && sweep.engine != OUT_OF_CORE ? 3 : 1); round++)
        for (uint64_t output = round ? stride / 2 : INT32_MAX;; output += stride, flips++) {
            attempt.run = fresh;
            comparison_init(&comparison, expected, false);
            assert_int_equal(attempt_open(&attempt), MILU_OK);
            sabotage(attempt.run.workplace.engine);
            arm(output);
            milu_status status = attempt_finish(&attempt);
            if (status != MILU_OK && status != MILU_WRONG)
                fail_msg("%s", context.message);
            assert_true(status == MILU_WRONG || !comparison.differs);
            assert_true((status == MILU_OK) == (comparison.count == digits));
            assert_in_range(attempt.result.faults, status == MILU_WRONG, saboteur.struck ? 2 : 0);
            if (round == 0)
                stride = ceil_div(output - (uint64_t)saboteur.outputs_left, samples);
            if (!saboteur.struck)
                break;
            if (status != MILU_OK && must_be_mended(&request))
                fail_msg("output %d of %s, from operation %d, was not mended", (int)output,
                         sweep.constant->name, saboteur.struck);
            caught += attempt.result.faults > 0;
            mended += attempt.result.faults > 0 && status == MILU_OK;
        }
    /* The others fell on bits that no digit depends on. */
    assert_true(flips * stride > 20);
    print_message("%s: %d flips, %d caught, %d of them mended on the spot\n", sweep.constant->name,
                  (int)flips, (int)caught, (int)mended);
    assert_true(caught > flips / 3 && mended > 0);
    free(expected);
}

/* The slower engines take those of the first `count` constants, unless the test is full. */
static void flip_for_each_constant(enum engine_kind engine, unsigned count) {
    for (unsigned i = 0; i < (full() ? SAMPLE_CONSTANTS : scaled(1, count)); i++)
        flip_each_output((struct sweep){sample_constant(i), engine, 10, false});
}

static void on_one_thread(void **state) {
    (void)state;
    flip_for_each_constant(ON_CPU, SANITIZED ? 8 : SAMPLE_CONSTANTS);
    for (unsigned i = 0; i < (full() ? SAMPLE_CONSTANTS : scaled(1, 4)); i++)
        flip_each_output((struct sweep){sample_constant(i), ON_CPU, 16, true});
}

static void on_several_threads(void **state) {
    (void)state;
    flip_for_each_constant(ON_THREADS, 5);
}

static void out_of_core(void **state) {
    (void)state;
    skip_if_small();
    flip_for_each_constant(OUT_OF_CORE, 4);
}

static void on_the_gpu_engine(void **state) {
    (void)state;
    skip_if_small();
    flip_for_each_constant(ON_HOST_CARD, 4);
    flip_each_output((struct sweep){&constant_zeta3, ON_HOST_CARD, 16, true});
}

static milu_status open_sabotaged(struct engine **engine, const struct engine_setup *setup) {
    TRY(cpu_engine_open(engine, setup));
    if (!setup->dry)
        sabotage(*engine);
    return MILU_OK;
}

/* Whole runs, with their restarts, in which the flip falls to any rank, or on what it packs or
 * unpacks. */
static void between_ranks(void **state) {
    (void)state;
    skip_if_small();
    struct backend backend = cpu_backend;
    backend.open = open_sabotaged;
    for (unsigned i = 0; i < (full() ? SAMPLE_CONSTANTS : 2); i++) {
        uint64_t digits = word_max(1000, digits_like_pi(sample_constant(i), 5000));
        struct tuning tuning = tuning_for((struct sweep){0}, 5000);
        tuning.part_limbs = digits / 80;
        struct digits_request request = {.constant = sample_constant(i),
                                         .digits = digits,
                                         .base = 10,
                                         .limits = {.tuning = &tuning, .backend = &backend}};
        char *expected = oracle_digits(request.constant, request.digits, 10);
        uint64_t output = 0, caught = 0, stride = (full() ? 1 : SANITIZED ? 61 : 7) * (i ? 19 : 1);
        do {
            struct context context;
            struct comparison comparison;
            struct digits_result result;
            context_init(&context);
            context.device.workers = 4;
            comparison_init(&comparison, expected, true);
            arm(output += stride);
            if (digits_compute(&context, &result, &request, &comparison.sink) != MILU_OK)
                fail_msg("%s", context.message);
            assert_true(!comparison.differs && comparison.count == request.digits);
            assert_in_range(result.faults, 0, 2);
            caught += result.faults > 0;
        } while (saboteur.struck);
        assert_true(caught * stride > output / 3);
        free(expected);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(on_one_thread), cmocka_unit_test(on_several_threads),
        test_in_folder(out_of_core),     cmocka_unit_test(on_the_gpu_engine),
        cmocka_unit_test(between_ranks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
