/* Every kernel for the bottoms of the trees that this CPU runs, against GMP. An engine takes only
 * the fastest for its instruction set. */
#include <stdlib.h>
#include <string.h>

#include "engine/cpu/leaf.h"
#include "engine/cpu/leaf/digits.h"
#include "engine/radix.h"
#include "support/engine_cases.h"
#include "support/job_oracle.h"
#include "support/sample_series.h"

enum { KERNELS_MAX = ISA_COUNT + 1 };

static unsigned kernels_that_run(const struct leaf_kernel *kernels[KERNELS_MAX]) {
    unsigned count = 0;
    for (enum isa isa = ISA_PORTABLE; isa < ISA_COUNT; isa = next_isa(isa)) {
        kernels[count++] = leaf_kernel_of(isa, false);
        if (isa_has_ifma(isa))
            kernels[count++] = leaf_kernel_of(isa, true);
    }
    return count;
}

static void assert_unit(struct leaves *leaves, struct term_range unit) {
    struct pqt_limbs limbs = terms_limbs(unit);
    uint64_t *found[PQT_PARTS];
    for (unsigned part = 0; part < PQT_PARTS; part++)
        found[part] = limbs.of[part] ? calloc(limbs.of[part], sizeof(uint64_t)) : NULL;
    leaves_sum(leaves, found, unit, &limbs);

    mpz_t sums[PQT_PARTS], value;
    sums_init(sums);
    mpz_init(value);
    exact_sums(sums, unit.series, unit.first, unit.last);
    mpz_fdiv_q_2exp(sums[PQT_Q], sums[PQT_Q], 64 * terms_shift(unit));
    for (unsigned part = 0; part < PQT_PARTS; part++) {
        mpz_import(value, limbs.of[part], -1, sizeof(uint64_t), 0, 0, found[part]);
        assert_true(!found[part] || mpz_cmp(value, sums[part]) == 0);
        free(found[part]);
    }
    mpz_clear(value);
    sums_clear(sums);
}

/* The first terms have the tightest sizes, the last have the widest factors, and at 2^24 a term
 * outgrows one digit of a double. */
static void units_are_summed_exactly(void **state) {
    (void)state;
    enum { TERMS = 9 * TERM_UNIT };
    static const uint64_t firsts[] = {1, (1 << 24) - 100, TERM_MAX - 2 * (uint64_t)TERMS};
    const struct leaf_kernel *kernels[KERNELS_MAX];
    for (unsigned k = kernels_that_run(kernels); k-- > 0;)
        for (unsigned i = 0; i < 3 * SAMPLE_SERIES; i++) {
            struct term_range terms = {sample_series(i / 3), firsts[i % 3], firsts[i % 3] + TERMS};
            struct leaves leaves = {.kernel = kernels[k]};
            leaves.memory = workspace_allocate(leaves_bytes(kernels[k], terms));
            for (uint64_t unit = 0; unit < terms_units(terms); unit += scaled(4, 1))
                assert_unit(&leaves, terms_part(terms, unit, terms_units(terms)));
            workspace_free(leaves.memory);
        }
}

/* The node of these digits and then `sixteenths` / 16. */
static void node_of(uint64_t *node, const char *digits, uint64_t count, unsigned sixteenths) {
    mpz_t value, power;
    mpz_init_set_str(value, digits, 10);
    mpz_init(power);
    mpz_ui_pow_ui(power, 10, count);
    mpz_mul_2exp(value, value, 4);
    mpz_add_ui(value, value, sixteenths);
    mpz_mul_2exp(value, value, 64 * radix_limbs(count) - 4);
    mpz_fdiv_q(value, value, power);
    memset(node, 0, radix_limbs(count) * sizeof *node);
    mpz_export(node, NULL, -1, sizeof *node, 0, 0, value);
    mpz_clears(value, power, NULL);
}

/* Runs of 0 and 9 make carries cross many words, and the rest is as near to 0 and 1 as it may be.
 */
static void digits_of_every_count_are_right(void **state) {
    (void)state;
    enum { COUNT_MAX = LEAF_IFMA_DIGITS_MAX + 2 };
    uint64_t seed = 1;
    const struct leaf_kernel *kernels[KERNELS_MAX];
    for (unsigned k = kernels_that_run(kernels); k-- > 0;)
        for (uint64_t i = 0; i < 4 * (uint64_t)COUNT_MAX; i += scaled(7, 1)) {
            uint64_t count = i / 4 + 1, node[COUNT_MAX / WORD_DIGITS + 3];
            char digits[COUNT_MAX + 1] = "", found[COUNT_MAX + 1] = "";
            uint64_t random_count = i % 4 < 2 ? random_word(&seed) % count : count;
            memset(digits, i % 2 ? '9' : '0', count);
            for (uint64_t j = 0; j < random_count; j++)
                digits[j] = (char)('0' + random_word(&seed) % 10);
            node_of(node, digits, count, i % 2 ? 15 : 1);
            leaf_digits(kernels[k], found, node, count);
            assert_string_equal(found, digits);
        }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(units_are_summed_exactly),
                                       cmocka_unit_test(digits_of_every_count_are_right)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
