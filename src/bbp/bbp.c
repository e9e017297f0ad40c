#include "bbp/bbp.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "bbp/extract.h"
#include "sum/bellard.h"

/* Bits kept beyond the error bound, so that at most one job in half a million is redone. */
enum { SPARE_BITS = 20 };

_Static_assert(BBP_BIT_MAX + ACCUMULATOR_BITS + 9 < UINT64_C(1) << BELLARD_MODULUS_BITS,
               "the largest modulus is in every kernel's range");

static void set_precision(struct sum_job *job, unsigned precision) {
    job->precision = precision;
    job->units = bellard_terms(bellard_top(job->bit, precision));
}

unsigned bbp_error_bits(const struct sum_job *job) {
    return 64 - (unsigned)__builtin_clzll(bellard_error(job->units));
}

/* The narrowest job whose error is below 2^-bits. The precision is a whole number of limbs, since
 * part of one costs as much. */
static struct sum_job job_within(uint64_t bit, unsigned bits) {
    struct sum_job job = {.formula = SUM_BELLARD, .bit = bit};
    do
        set_precision(&job, job.precision + BELLARD_LIMB_BITS);
    while (job.precision < bits + bbp_error_bits(&job));
    return job;
}

milu_status bbp_plan(struct context *context, struct sum_job *job, uint64_t position,
                     unsigned count) {
    if (position < 1 || position > BBP_POSITION_MAX)
        return context_fail(context, MILU_INVALID,
                            "position %" PRIu64 " is out of range; give one from 1 to %" PRIu64,
                            position, BBP_POSITION_MAX);
    if (count < 1 || count > BBP_COUNT_MAX)
        return context_fail(context, MILU_INVALID,
                            "a count of %u digits is out of range; give one from 1 to %d", count,
                            BBP_COUNT_MAX);
    *job = job_within(4 * (position - 1), 4 * count + SPARE_BITS);
    job->digits = count;
    return MILU_OK;
}

static void digits_of_bound(char *hex, struct accumulator sum, const struct sum_job *job,
                            int side) {
    accumulator_add_signed(&sum, side * (__int128)bellard_error(job->units),
                           ACCUMULATOR_BITS - job->precision);
    accumulator_hex(hex, &sum, job->digits);
}

bool bbp_finish(char *hex, const struct accumulator *sum, const struct sum_job *job) {
    /* The sum is taken modulo 1, so bounds a whole digit apart could wrap round and agree. */
    if (job->precision <= 4 * job->digits + bbp_error_bits(job))
        return false;
    char lower[BBP_COUNT_MAX + 1], upper[BBP_COUNT_MAX + 1];
    digits_of_bound(lower, *sum, job, -1);
    digits_of_bound(upper, *sum, job, 1);
    if (strcmp(lower, upper) != 0)
        return false;
    memcpy(hex, lower, job->digits + 1);
    return true;
}

milu_status bbp_widen(struct context *context, struct sum_job *job) {
    if (job->precision + BELLARD_LIMB_BITS > ACCUMULATOR_BITS)
        return context_fail(context, MILU_WRONG,
                            "the digits are still in doubt at %u bits; test the hardware",
                            job->precision);
    set_precision(job, job->precision + BELLARD_LIMB_BITS);
    return MILU_OK;
}

milu_status bbp_widen_to(struct context *context, struct sum_job *job, uint64_t precision) {
    while (job->precision < precision)
        TRY(bbp_widen(context, job));
    return MILU_OK;
}

milu_status bbp_digits(struct context *context, char *hex, uint64_t position, unsigned count) {
    struct sum_job job = {0};
    TRY(bbp_plan(context, &job, position, count));
    return bbp_extract(context, hex, &job, &(struct bbp_extraction){0});
}

milu_status bbp_window_plan(struct context *context, struct sum_job *job, uint64_t bit) {
    if (bit > BBP_BIT_MAX)
        return context_fail(context, MILU_INVALID,
                            "bit %" PRIu64 " is out of range; give one up to %" PRIu64, bit,
                            BBP_BIT_MAX);
    /* Numbers less than 1 apart have floors at most 1 apart. */
    *job = job_within(bit, 64);
    job->silent = true;
    return MILU_OK;
}

milu_status bbp_window(struct context *context, struct link *link, uint64_t *window, uint64_t bit,
                       const struct sum_prefix *known) {
    struct sum_job job = {0};
    TRY(bbp_window_plan(context, &job, bit));
    struct accumulator own = {0}, sum = known->sum, *all;
    uint128 units = job.units - known->units, rank = link_rank(link);
    TRY(sum_range(context, &own, &job, known->units + (uint64_t)(units * rank / link_ranks(link)),
                  known->units + (uint64_t)(units * (rank + 1) / link_ranks(link))));
    TRY(link_gather(context, link, (void **)&all, &own, sizeof own));
    for (unsigned i = 0; i < link_ranks(link); i++)
        accumulator_add(&sum, &all[i]);
    free(all);
    *window = sum.word[ACCUMULATOR_WORDS - 1];
    return MILU_OK;
}

const struct bbp_check bbp_check_of_pi = {bbp_window_plan, bbp_window};
