/* milu_mul against GMP on the operands that are worst for the FFT, on every instruction set. With
 * MILU_TEST_FULL=1 it takes 10^6 products of up to 3,000 limbs and 10^4 of up to 10^5.
 *
 * The FFT's own rounding test must catch them all, so the residue check may redo none. */
#include <stdio.h>
#include <stdlib.h>

#include "api/handle.h"
#include "api_support.h"
#include "engine/cpu/cpu.h"
#include "mul/cpu/ntt.h"
#include "support/wrap.h"

static unsigned long by_ntt, redone;

WRAP(void, ntt_multiply,
     (const struct ntt *ntt, const struct job *job, const struct job_call *call)) {
    by_ntt++;
    real_ntt_multiply(ntt, job, call);
}

WRAP(milu_status, cpu_engine_open, (struct engine * *engine, const struct engine_setup *setup)) {
    redone += !setup->dry && setup->tuning.fft_max == 0;
    return real_cpu_engine_open(engine, setup);
}

/* Shares `total` products between the instruction sets and the families. Every operand is long
 * enough for a transform. */
static void try_families(uint64_t least, uint64_t most, unsigned long total) {
    unsigned long each = ceil_div(total, HARD_FAMILIES * (uint64_t)isas_that_run());
    uint64_t seed = most;
    for (enum isa isa = ISA_PORTABLE; isa < ISA_COUNT; isa = next_isa(isa)) {
        milu_context *context = CONTEXT_WITH("isa", isa_name(isa), "threads", "1");
        uint64_t shortest = word_max(least, context->integers.min.square);
        for (enum hard_family family = 0; family < HARD_FAMILIES; family++) {
            by_ntt = redone = 0;
            for (unsigned long i = 0; i < each; i++)
                assert_hard_product(context, family, isa, shortest, most, &seed);
            print_message("%-8s %-14s up to %6lu limbs: %lu right, %lu sent to the NTT, %lu redone "
                          "after the residue check\n",
                          isa_name(isa), hard_family_name(family), (unsigned long)most, each,
                          by_ntt, redone);
            assert_int_equal(redone, 0);
        }
        milu_destroy(context);
    }
}

static void test_up_to_3000_limbs(void **state) {
    (void)state;
    try_families(1, 3000, getenv("MILU_TEST_FULL") ? 1000000 : scaled(60, 1500));
}

static void test_up_to_100000_limbs(void **state) {
    (void)state;
    skip_if_small();
    try_families(3000, 100000, getenv("MILU_TEST_FULL") ? 10000 : 30);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_up_to_3000_limbs),
                                       cmocka_unit_test(test_up_to_100000_limbs)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
