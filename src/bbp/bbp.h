/* Hex digits of pi from a position, without those before it, by Bellard's variant of the
 * Bailey-Borwein-Plouffe (BBP) formula. docs/internals/bbp.md has the method. */
#ifndef MILU_BBP_BBP_H
#define MILU_BBP_BBP_H

#include <stdint.h>

#include "base/link.h"
#include "sum/cpu/head_start.h"
#include "sum/sum.h"

#define BBP_POSITION_MAX UINT64_C(50000000000000)
#define BBP_COUNT_MAX 256
#define BBP_BIT_MAX (4 * BBP_POSITION_MAX)

/* Writes `count` hex digits and a NUL, starting at `position` (1 is the first after the point).
 * Every digit is proved by the error bound. Reports progress. MILU_INVALID past the limits. */
milu_status bbp_digits(struct context *context, char *hex, uint64_t position, unsigned count);

/* floor(pi * 2^(bit + 64)) mod 2^64, within 1 either way modulo 2^64: the 64 bits that follow
 * the first `bit` after the point. The link's ranks, if there is one, all call it and share the
 * work that `known`, which they all have alike, leaves of the job. Reports no progress.
 * MILU_INVALID past BBP_BIT_MAX. */
milu_status bbp_window(struct context *context, struct link *link, uint64_t *window, uint64_t bit,
                       const struct sum_prefix *known);

/* The job of bbp_window. The window is the top word of its sum. */
milu_status bbp_window_plan(struct context *context, struct sum_job *job, uint64_t bit);

/* Those two, as the check of a constant. */
struct bbp_check {
    milu_status (*plan)(struct context *context, struct sum_job *job, uint64_t bit);
    milu_status (*window)(struct context *context, struct link *link, uint64_t *window,
                          uint64_t bit, const struct sum_prefix *known);
};

extern const struct bbp_check bbp_check_of_pi;

/* The steps of bbp_digits, which bbp/extract.h drives: plan, add up every unit of the job, finish;
 * and while the digits are in doubt, widen the job and add it up afresh. */
milu_status bbp_plan(struct context *context, struct sum_job *job, uint64_t position,
                     unsigned count);

/* Writes job->digits digits and a NUL, or returns false where they need more precision. */
bool bbp_finish(char *hex, const struct accumulator *sum, const struct sum_job *job);

/* Raises the precision, which also adds units. MILU_WRONG once the accumulator is full. */
milu_status bbp_widen(struct context *context, struct sum_job *job);

/* Widens until the job has at least that many bits. */
milu_status bbp_widen_to(struct context *context, struct sum_job *job, uint64_t precision);

/* The error of the sum is below 2^bbp_error_bits units in the last place. */
unsigned bbp_error_bits(const struct sum_job *job);

#endif
