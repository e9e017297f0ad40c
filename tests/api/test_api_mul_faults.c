/* The check of milu_mul, against faults that are put into the transforms of the CPU and into the
 * copies and kernels of a card that the CPU plays. */
#include <gmp.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "api/handle.h"
#include "api/integer/product.h"
#include "api_support.h"
#include "mul/cpu/fft.h"
#include "mul/cpu/ntt.h"
#include "support/host_card.h"
#include "support/job_oracle.h"
#include "support/wrap.h"

/* Spoils `count` events, after `spared` good ones. */
struct fault {
    int spared, count, seen;
};

static struct fault in_fft, in_ntt, in_store, in_load;
static bool rounding_untested;
static milu_context *to_cancel; /* when a fault strikes */

static int forget_faults(void **state) {
    (void)state;
    in_fft = in_ntt = in_store = in_load = (struct fault){0};
    rounding_untested = false;
    to_cancel = NULL;
    return 0;
}

/* Adds B^61 - 1, which leaves the residues modulo 2^61 - 1 and B - 1 as they were. */
static void strike(struct fault *fault, uint64_t *limbs, uint64_t count) {
    int index = fault->seen++ - fault->spared;
    if (index < 0 || index >= fault->count)
        return;
    uint64_t at = count / 3;
    mpn_sub_1(limbs + at, limbs + at, (mp_size_t)(count - at), 1);
    mpn_add_1(limbs + at + 61, limbs + at + 61, (mp_size_t)(count - at - 61), 1);
    if (to_cancel)
        milu_cancel(to_cancel);
}

WRAP(bool, fft_multiply,
     (const struct fft *fft, const struct job *job, const void *pretransformed,
      const struct job_call *call)) {
    bool done = real_fft_multiply(fft, job, pretransformed, call);
    if (done)
        strike(&in_fft, job->result[0], job->shape.result[0].count);
    return done;
}

WRAP(void, ntt_multiply,
     (const struct ntt *ntt, const struct job *job, const struct job_call *call)) {
    real_ntt_multiply(ntt, job, call);
    strike(&in_ntt, job->result[0], job->shape.result[0].count);
}

WRAP(bool, fft_rounding_is_sound, (unsigned lanes, double distance, double peak)) {
    return rounding_untested || real_fft_rounding_is_sound(lanes, distance, peak);
}

static milu_status multiply(milu_context *context, const struct job *job) {
    return milu_mul(context, job->result[0], job->operand[0], job->shape.operand[0].limbs,
                    job->operand[1], job->shape.operand[1].limbs);
}

static void job_init_plain(struct job *job, uint64_t a_limbs, uint64_t b_limbs) {
    struct product_shape shape = product_plain(a_limbs, b_limbs);
    job_init(job, &shape, FILL_RANDOM, &a_limbs);
}

static void test_a_wrong_product_is_redone(void **state) {
    static const uint64_t sizes[][2] = {{1300, 1300}, {1300, SQUARE}, {30000, 20001}};
    uint64_t seed = 1;
    for (enum isa isa = ISA_PORTABLE; isa < ISA_COUNT; isa = next_isa(isa)) {
        milu_context *context = CONTEXT_WITH("isa", isa_name(isa), "threads", "3");
        for (size_t i = 0; i < scaled(2, sizeof sizes / sizeof *sizes); i++) {
            forget_faults(state);
            in_fft.count = INT_MAX;
            assert_product(context, sizes[i][0], sizes[i][1], FILL_RANDOM, &seed);
            assert_true(in_fft.seen == 1 && in_ntt.seen > 0);
        }
        milu_destroy(context);
    }
}

static void test_a_fault_in_any_piece_is_found(void **state) {
    enum { PIECES = 4 };
    milu_context *context = CONTEXT_WITH("threads", "1");
    for (int piece = 0; piece < PIECES; piece += scaled(3, 1)) {
        forget_faults(state);
        in_fft = (struct fault){.spared = piece, .count = 1};
        assert_product(context, 30001, 1000, FILL_RANDOM, &(uint64_t){1});
        assert_true(in_fft.seen == PIECES && in_ntt.seen == PIECES);
    }
    milu_destroy(context);
}

/* Real errors of the FFT: its rounding test is switched off, so that only the residue finds them.
 */
static void test_wrong_roundings_are_redone(void **state) {
    uint64_t seed = 2;
    for (enum isa isa = ISA_PORTABLE; isa < ISA_COUNT; isa = next_isa(isa)) {
        milu_context *context = CONTEXT_WITH("isa", isa_name(isa), "threads", "1");
        forget_faults(state);
        rounding_untested = true;
        for (int i = 0; i < scaled(25, 100); i++)
            assert_hard_product(context, i % HARD_FAMILIES, isa, 1200, 3000, &seed);
        assert_true(in_ntt.seen > 0);
        milu_destroy(context);
    }
}

/* No fault is put in: on AVX2, the FFT rounds these wrongly and its own test passes them. */
static void test_cancelling_operands_are_redone(void **state) {
    static const uint64_t sizes[] = {21050, 26159, 28828};
    for (enum isa isa = ISA_PORTABLE; isa < ISA_COUNT; isa = next_isa(isa)) {
        milu_context *context = CONTEXT_WITH("isa", isa_name(isa), "threads", "1");
        int redone = 0;
        for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
            struct job job;
            forget_faults(state);
            job_init_plain(&job, sizes[i], sizes[i]);
            hard_fill(&job, HARD_CANCELLING, isa, &(uint64_t){1});
            assert_job(context, &job);
            redone += in_fft.seen > 0 && in_ntt.seen > 0;
            job_clear(&job);
        }
        assert_true(redone > 0 || isa != ISA_AVX2);
        milu_destroy(context);
    }
}

static void test_a_second_failure_is_reported(void **state) {
    milu_context *context = CONTEXT_WITH("threads", "1");
    for (int piecewise = 0; piecewise < 2; piecewise++) {
        struct job job;
        job_init_plain(&job, piecewise ? 30001 : 1000, 1000);
        forget_faults(state);
        in_fft = (struct fault){.spared = 2 * piecewise, .count = 1};
        in_ntt.count = 1;
        assert_fails(context, multiply(context, &job), MILU_WRONG, "residue check twice");
        assert_job(context, &job);
        job_clear(&job);
    }
    milu_destroy(context);
}

static void test_a_cancelled_product_is_not_wrong(void **state) {
    (void)state;
    struct job job;
    job_init_plain(&job, 2000, 2000);
    to_cancel = milu_create();
    in_fft.count = 1;
    assert_int_equal(multiply(to_cancel, &job), MILU_CANCELLED);
    assert_int_equal(in_ntt.seen, 0);
    milu_destroy(to_cancel);
    job_clear(&job);
}

/* ---- On a card ---- */

static const struct job *on_card;
static int engines_opened;
static bool skips_kernels; /* until a second engine is opened */

static const struct engine_table *sound_engine;

static milu_status faulty_store(struct engine *engine, struct slice to, const uint64_t *limbs) {
    uint64_t *sent = memcpy(malloc(to.count * sizeof *sent), limbs, to.count * sizeof *sent);
    if (limbs == on_card->operand[0] || limbs == on_card->operand[1])
        strike(&in_store, sent, to.count);
    milu_status status = sound_engine->store(engine, to, sent);
    free(sent);
    return status;
}

static milu_status faulty_load(struct engine *engine, uint64_t *limbs, struct slice from) {
    TRY(sound_engine->load(engine, limbs, from));
    if (limbs == on_card->result[0])
        strike(&in_load, limbs, from.count);
    return MILU_OK;
}

static milu_status faulty_launch(struct queue *queue, struct launch launch,
                                 const union kernel_arguments *arguments) {
    if (skips_kernels && engines_opened == 1)
        return MILU_OK;
    return host_card_table.launch(queue, launch, arguments);
}

static milu_status open_faulty_card(struct engine **engine, const struct engine_setup *setup) {
    static struct queue_table table;
    table = host_card_table;
    table.launch = faulty_launch;
    engines_opened += !setup->dry;
    struct gpu_tuning tuning = gpu_tuning_default();
    TRY(gpu_engine_open(engine, setup, &table, &tuning));
    static struct engine_table faulty_engine;
    sound_engine = (*engine)->table;
    faulty_engine = *sound_engine;
    faulty_engine.store = faulty_store;
    faulty_engine.load = faulty_load;
    (*engine)->table = &faulty_engine;
    return MILU_OK;
}

/* One product on a new context. A result that succeeds must be right. */
static void expect_on_card(milu_status wanted, int engines) {
    milu_context *context = CONTEXT_WITH("threads", "2");
    struct job job;
    job_init_plain(&job, 1500, 700);
    on_card = &job;
    engines_opened = 0;
    struct product product = {job.result[0], job.operand[0], job.operand[1], 1500, 700};
    struct operation operation = product_operation(&product);
    milu_status status = operation_run(&context->integers, &operation,
                                       &(struct integer_card){open_faulty_card, 1 << 30});
    if (wanted == MILU_OK) {
        assert_succeeds(context, status);
        job_check(&job);
    } else {
        assert_fails(context, status, wanted, "twice on the card");
    }
    assert_int_equal(engines_opened, engines);
    job_clear(&job);
    milu_destroy(context);
    forget_faults(NULL);
}

static void test_a_card_redoes_a_wrong_product(void **state) {
    (void)state;
    expect_on_card(MILU_OK, 1);
    for (int operand = 0; operand < 2; operand++) {
        in_store = (struct fault){.spared = operand, .count = 1};
        expect_on_card(MILU_OK, 2);
    }
    in_load.count = 1;
    expect_on_card(MILU_OK, 2);
    skips_kernels = true;
    expect_on_card(MILU_OK, 2);
    skips_kernels = false;
}

static void test_a_card_that_fails_twice_is_reported(void **state) {
    (void)state;
    in_store.count = INT_MAX;
    expect_on_card(MILU_WRONG, 2);
    in_load.count = INT_MAX;
    expect_on_card(MILU_WRONG, 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(test_a_wrong_product_is_redone, forget_faults),
        cmocka_unit_test_setup(test_a_fault_in_any_piece_is_found, forget_faults),
        cmocka_unit_test_setup(test_wrong_roundings_are_redone, forget_faults),
        cmocka_unit_test_setup(test_cancelling_operands_are_redone, forget_faults),
        cmocka_unit_test_setup(test_a_second_failure_is_reported, forget_faults),
        cmocka_unit_test_setup(test_a_cancelled_product_is_not_wrong, forget_faults),
        cmocka_unit_test_setup(test_a_card_redoes_a_wrong_product, forget_faults),
        cmocka_unit_test_setup(test_a_card_that_fails_twice_is_reported, forget_faults),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
