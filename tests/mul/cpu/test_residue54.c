/* Residues modulo the prime that checks products, against GMP on every instruction set. */
#include <gmp.h>
#include <stdlib.h>

#include "mul/cpu/residue54.h"
#include "support/testing.h"

/* What residue54.h says of the errors that cannot pass rests on this. */
static void the_modulus_is_a_safe_prime(void **state) {
    (void)state;
    uint64_t numbers[] = {RESIDUE54_PRIME, RESIDUE54_PRIME / 2};
    for (int i = 0; i < 2; i++) {
        mpz_t number;
        assert_true(mpz_probab_prime_p(mpz_roinit_n(number, &numbers[i], 1), 30));
    }
    assert_int_equal(RESIDUE54_PRIME >> (2 * RESIDUE54_HALF_BITS - 1), 1);
}

/* Three spans of one array, the first of them all of it. */
static void check_spans(uint64_t count, enum fill fill, int threads, uint64_t *seed) {
    struct context context;
    context_init(&context);
    context.threads = threads;
    uint64_t *limbs = malloc(count * sizeof *limbs);
    assert_non_null(limbs);
    random_fill(limbs, count, fill, seed);
    uint64_t cut = random_between(seed, 0, count);
    struct limb_span spans[] = {{limbs, count}, {limbs, cut}, {limbs + cut, count - cut}};
    for (enum isa isa = ISA_PORTABLE; isa < ISA_COUNT; isa = next_isa(isa)) {
        struct residue54 tables;
        uint64_t residues[3];
        residue54_init(&tables, isa);
        residue54_take(&tables, residues, spans, 3,
                       &(struct workers){&context, .threads = threads});
        for (int i = 0; i < 3; i++)
            assert_int_equal(residues[i],
                             mpn_mod_1(spans[i].limbs, (mp_size_t)spans[i].count, RESIDUE54_PRIME));
    }
    free(limbs);
}

static void every_length_of_three_blocks_is_right(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (enum fill fill = 0; fill < FILL_KINDS; fill++)
        for (uint64_t count = 1; count <= 3 * RESIDUE54_ROWS * RESIDUE54_LANES_MAX; count++)
            check_spans(count, fill, 1, &seed);
}

static void numbers_of_many_parts_are_right(void **state) {
    (void)state;
    static const uint64_t counts[] = {1024, 1025, 100000, 1 << 19, (1 << 19) + 1, (1 << 20) + 1};
    uint64_t seed = 2;
    for (size_t i = 0; i < scaled(3, sizeof counts / sizeof *counts); i++) {
        check_spans(counts[i], FILL_RANDOM, 1, &seed);
        check_spans(counts[i], i % FILL_KINDS, 3, &seed);
        check_spans(counts[i], FILL_RANDOM, 64, &seed); /* the most parts */
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_modulus_is_a_safe_prime),
        cmocka_unit_test(every_length_of_three_blocks_is_right),
        cmocka_unit_test(numbers_of_many_parts_are_right),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
