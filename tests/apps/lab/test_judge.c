/* The judge against simulated programs: right ones in every order of adding, and each mistake in
 * the forms that students give it. */
#include <stdio.h>

#include "apps/lab/judge/judge.h"
#include "support/testing.h"

enum flaw {
    BLOCKS, /* these four are right */
    CYCLIC,
    BACKWARDS,
    OWN_SEEDS,
    DROPS,
    DROPS_AND_RESCALES,
    ROUNDS_SHARE_UP,
    ONE_MORE,
    ONE_FEWER,
    FROM_ONE,
    BLOCKS_OVERLAP,
    FLOAT_SUM,
    LEFT_ENDS,
    CONSTANT,
    RACE,
    STEP_PILES_UP,
    ONE_SEED,
    CLOCK_SEED,
    BIASED
};

struct program {
    enum sum_formula method;
    enum flaw flaw;
    int decimals;
    uint64_t own_workers; /* what it uses if it is not told */
    uint64_t seed, runs;
};

static double uniform(uint64_t *state) {
    uint64_t bits = *state += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return (double)((bits ^ bits >> 31) >> 11) * 0x1p-53;
}

static double sample(const struct program *program, uint64_t n, uint64_t workers) {
    uint64_t hits = 0;
    for (uint64_t worker = 0; worker < workers; worker++) {
        uint64_t state = (program->seed << 20) + (program->flaw == CLOCK_SEED ? program->runs
                                                  : program->flaw == ONE_SEED ? 0
                                                                              : worker);
        state = (uint64_t)(uniform(&state) * 0x1p63);
        for (uint64_t i = worker; i < n; i += workers) {
            double x = uniform(&state), y = uniform(&state);
            hits += x * x + y * y <= (program->flaw == BIASED ? 0.99 : 1);
        }
    }
    return 4.0 * (double)hits / (double)n;
}

static double add_share(const struct program *program, uint64_t n, uint64_t worker,
                        uint64_t workers) {
    enum flaw flaw = program->flaw;
    uint64_t first = n * worker / workers, end = n * (worker + 1) / workers, stride = 1;
    uint64_t share = n / workers + (flaw == ROUNDS_SHARE_UP && n % workers);
    if (flaw == DROPS || flaw == ROUNDS_SHARE_UP)
        first = share * worker, end = first + share;
    if (flaw == CYCLIC)
        first = worker, end = n, stride = workers;
    bool last = worker + 1 == workers;
    first += flaw == FROM_ONE;
    end += flaw == FROM_ONE || flaw == BLOCKS_OVERLAP || (flaw == ONE_MORE && last);
    end -= flaw == ONE_FEWER && last;
    double sum = 0, step = 1 / (double)n, x = ((double)first - 0.5) * step;
    for (uint64_t k = first; k < end; k += stride) {
        double i = (double)(flaw == BACKWARDS ? first + end - 1 - k : k);
        x = flaw == STEP_PILES_UP ? x + step : (i + (flaw == LEFT_ENDS ? 0 : 0.5)) * step;
        sum += program->method == SUM_LEIBNIZ ? ((uint64_t)i % 2 ? -4 : 4) / (2 * i + 1)
                                              : 4 / (1 + x * x);
        sum = flaw == FLOAT_SUM ? (float)sum : sum;
    }
    return program->method == SUM_LEIBNIZ ? sum : sum * step;
}

static struct printed run(void *self, uint64_t n, uint64_t workers) {
    struct program *program = self;
    workers = workers ? workers : program->own_workers;
    n -= program->flaw == DROPS_AND_RESCALES ? n % workers : 0;
    program->runs++;
    double value = program->method == SUM_MONTECARLO ? sample(program, n, workers) : 0;
    for (uint64_t worker = 0; worker < workers && program->method != SUM_MONTECARLO; worker++)
        value += add_share(program, n, worker, workers);
    if (program->flaw == RACE && n > 1000)
        value *= 1 - 0.01 * (double)program->runs;
    char output[64];
    snprintf(output, sizeof output, "pi = %.*f\n", program->decimals,
             program->flaw == CONSTANT ? M_PI : value);
    return printed_find(output);
}

/* As milu lab goes about it. */
static enum diagnosis diagnose(struct program program, uint64_t workers, uint64_t terms) {
    struct judge judge = {.method = program.method,
                          .workers = workers,
                          .takes_terms = true,
                          .run = run,
                          .self = &program};
    struct observation probe = judge_observe(&judge, judge_probe_terms(&judge));
    struct verdict verdict = judge_probe(&judge, &probe);
    if (verdict.diagnosis)
        return verdict.diagnosis;
    struct observation timed = judge_observe(&judge, terms);
    return judge_is_right(&judge, &timed) ? DIAGNOSIS_NONE
                                          : judge_wrong_run(&judge, &timed).diagnosis;
}

static const uint64_t worker_counts[] = {1, 2, 3, 4, 7, 16, 48, 256};
#define EACH_COUNT(workers)                                                                        \
    for (const uint64_t *(workers) = worker_counts; (workers) < worker_counts + 8; (workers)++)

static void expect(enum sum_formula method, enum flaw flaw, int decimals, uint64_t workers,
                   uint64_t terms, enum diagnosis wanted) {
    enum diagnosis found =
        diagnose((struct program){method, flaw, decimals, 4, 1, 0}, workers, terms);
    if (found != wanted)
        fail_msg("%s, flaw %d, %d decimals, %d workers: '%s', not '%s'", sum_formula_name(method),
                 (int)flaw, decimals, (int)workers, diagnosis_name(found), diagnosis_name(wanted));
}

static void right_sums_pass_in_any_order_and_to_any_digits(void **state) {
    (void)state;
    for (enum sum_formula method = SUM_LEIBNIZ; method <= SUM_MIDPOINT; method++) {
        for (enum flaw order = BLOCKS; order <= BACKWARDS; order++) {
            EACH_COUNT(workers) {
                expect(method, order, 20, *workers, scaled(20000, 2000000), DIAGNOSIS_NONE);
            }
            for (int decimals = 1; decimals <= 16; decimals++)
                expect(method, order, decimals, 2, 1000, DIAGNOSIS_NONE);
        }
    }
}

static void a_dropped_remainder_is_told_from_an_off_by_one(void **state) {
    (void)state;
    for (enum sum_formula method = SUM_LEIBNIZ; method <= SUM_MIDPOINT; method++) {
        EACH_COUNT(workers) {
            enum diagnosis dropped = *workers > 1 ? DIAGNOSIS_REMAINDER : DIAGNOSIS_NONE;
            expect(method, DROPS, 6, *workers, 21504, dropped);
            expect(method, ROUNDS_SHARE_UP, 6, *workers, 21504, dropped);
            if (*workers <= 48)
                expect(method, DROPS_AND_RESCALES, 15, *workers, 21504, dropped);
            expect(method, ONE_MORE, 6, *workers, 21504, DIAGNOSIS_OFF_BY_ONE);
            expect(method, ONE_FEWER, 6, *workers, 21504, DIAGNOSIS_OFF_BY_ONE);
            expect(method, BLOCKS_OVERLAP, 10, *workers, 21504, DIAGNOSIS_OFF_BY_ONE);
        }
        expect(method, DROPS, 6, 0, 21504, DIAGNOSIS_REMAINDER);
        expect(method, ONE_FEWER, 6, 0, 21504, DIAGNOSIS_OFF_BY_ONE);
    }
    expect(SUM_MIDPOINT, FROM_ONE, 6, 1, 21504, DIAGNOSIS_OFF_BY_ONE);
}

static void a_float_is_found_however_many_digits_are_printed(void **state) {
    (void)state;
    for (int decimals = 6; decimals <= 16; decimals += scaled(10, 1)) {
        expect(SUM_LEIBNIZ, FLOAT_SUM, decimals, 1, 2000000, DIAGNOSIS_FLOAT);
        expect(SUM_MIDPOINT, FLOAT_SUM, decimals, 2, 2000000, DIAGNOSIS_FLOAT);
    }
}

static void other_mistakes_are_not_taken_for_those(void **state) {
    (void)state;
    expect(SUM_MIDPOINT, LEFT_ENDS, 6, 2, 1000, DIAGNOSIS_OTHER_RULE);
    expect(SUM_MIDPOINT, CONSTANT, 6, 1, 1000, DIAGNOSIS_IGNORES_TERMS);
    expect(SUM_MIDPOINT, CONSTANT, 4, 1, 1000, DIAGNOSIS_IGNORES_TERMS);
    expect(SUM_MONTECARLO, CONSTANT, 6, 0, 1000, DIAGNOSIS_IGNORES_TERMS);
    expect(SUM_MONTECARLO, CONSTANT, 6, 2, 1000, DIAGNOSIS_IGNORES_TERMS);
    expect(SUM_MIDPOINT, RACE, 6, 2, 2000000, DIAGNOSIS_RACE);
    expect(SUM_MIDPOINT, STEP_PILES_UP, 16, 1, 2000000, DIAGNOSIS_LARGE_ONLY);
    expect(SUM_MONTECARLO, BIASED, 6, 2, 2000000, DIAGNOSIS_UNKNOWN);
}

static void shared_streams_are_found_and_own_ones_cleared(void **state) {
    (void)state;
    EACH_COUNT(workers) {
        enum diagnosis shared = *workers > 1 ? DIAGNOSIS_SHARED_STREAMS : DIAGNOSIS_NONE;
        expect(SUM_MONTECARLO, ONE_SEED, 4, *workers, 1000, shared);
        expect(SUM_MONTECARLO, CLOCK_SEED, 6, *workers, 1000, shared);
    }
    for (uint64_t seed = 0; seed < scaled(100, 3000); seed++) {
        struct program right = {SUM_MONTECARLO, OWN_SEEDS, 1 + (int)(seed % 7), 0, seed, 0};
        assert_int_equal(diagnose(right, 2 + seed % 3, 1000), DIAGNOSIS_NONE);
    }
}

static void a_value_is_held_to_its_last_digit(void **state) {
    (void)state;
    double exact = reference_value(SUM_LEIBNIZ, 1000); /* 3.140592653839793 */
    const char *right[] = {"3.140593", "3.140592", "3.14", "0.3140592654D+01",
                           "3.1405926538397940"};
    const char *wrong[] = {"3.140594", "3.140591", "3.15", "3.1405930", "3.1405926538407"};
    for (int i = 0; i < 5; i++) {
        assert_true(reference_agrees(SUM_LEIBNIZ, 1000, exact, printed_find(right[i]).numbers[0]));
        assert_false(reference_agrees(SUM_LEIBNIZ, 1000, exact, printed_find(wrong[i]).numbers[0]));
    }
    /* One standard deviation is 0.001642 here. */
    assert_true(
        reference_agrees(SUM_MONTECARLO, 1000000, M_PI, printed_find("3.151400").numbers[0]));
    assert_false(
        reference_agrees(SUM_MONTECARLO, 1000000, M_PI, printed_find("3.151500").numbers[0]));
}

static void the_value_is_the_first_fraction_from_2_to_4(void **state) {
    (void)state;
    const char *outputs[] = {"3.25",
                             "n=3, 4 threads, 0.5 s, 13.14 -3.14 2.5e-07 v2.1.3 pi=3.25.",
                             "\033[32m3.25\033[0m 3.5",
                             "圆周率：3.25\r\n",
                             "pi---3.25",
                             "32.5E-1",
                             "pi .325E+01",
                             "1e999999999999999999999 2.0e999999999999999999999 3.25"};
    for (size_t i = 0; i < sizeof outputs / sizeof *outputs; i++) {
        struct printed_number number = printed_find(outputs[i]).numbers[0];
        assert_true(number.value == 3.25);
        assert_int_equal(number.decimals, 2);
    }
    assert_true(isnan(printed_find("3 3. .3 3,14 nan 0.785").numbers[0].value));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(right_sums_pass_in_any_order_and_to_any_digits),
        cmocka_unit_test(a_dropped_remainder_is_told_from_an_off_by_one),
        cmocka_unit_test(a_float_is_found_however_many_digits_are_printed),
        cmocka_unit_test(other_mistakes_are_not_taken_for_those),
        cmocka_unit_test(shared_streams_are_found_and_own_ones_cleared),
        cmocka_unit_test(a_value_is_held_to_its_last_digit),
        cmocka_unit_test(the_value_is_the_first_fraction_from_2_to_4)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
