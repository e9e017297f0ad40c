#include "support/hard_operands.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/isa.h"
#include "mul/cpu/fft/plan.h"

enum { PERIOD_MAX = 24 };

/* The balanced digits that lie wholly within an operand. */
struct factor {
    int32_t *digits;
    uint64_t count;
    unsigned offset; /* bits of the operand below its first whole digit */
};

const char *hard_family_name(enum hard_family family) {
    static const char *const names[] = {"mirrored", "periodic",       "one bit in W",
                                        "all ones", "extreme digits", "cancelling"};
    return names[family];
}

static void join_from(uint64_t *limbs, uint64_t count, struct factor factor, unsigned bits) {
    __int128 pending = 0;
    uint64_t next = 0;
    unsigned filled = factor.offset;
    for (uint64_t i = 0; i < count; i++) {
        for (; filled < 64; filled += bits, next++)
            if (next < factor.count)
                pending += factor.digits[next] * ((__int128)1 << filled);
        limbs[i] = (uint64_t)pending;
        pending >>= 64;
        filled -= 64;
    }
}

void hard_one_bit_in(uint64_t *limbs, uint64_t count, uint64_t width) {
    memset(limbs, 0, count * sizeof *limbs);
    for (uint64_t bit = 0; bit < 64 * count; bit += width)
        limbs[bit / 64] |= UINT64_C(1) << bit % 64;
}

static struct factor factor_create(struct product_operand operand, unsigned bits) {
    unsigned offset = (unsigned)(word_round_up(64 * operand.shift, bits) - 64 * operand.shift);
    uint64_t count = (64 * operand.limbs - offset) / bits;
    struct factor factor = {calloc(count + 1, sizeof(int32_t)), count, offset};
    assert_non_null(factor.digits);
    return factor;
}

/* A size of digits at which `pairs` products add up to between 2^least and 2^most. */
static int32_t size_for(double pairs, double least, double most, unsigned bits, uint64_t *seed) {
    double exponent = least + (most - least) * (double)random_between(seed, 0, 1000) / 1000;
    return (int32_t)fmin(sqrt(exp2(exponent) / pairs), exp2(bits - 1) - 1);
}

static int32_t either_sign(int32_t size, uint64_t *seed) {
    return random_word(seed) & 1 ? size : -size;
}

/* A square gets a palindrome. Ends are positive, so that no borrow leaves the digits. */
static void fill_mirrored(struct factor a, struct factor b, uint64_t count, int32_t size,
                          uint64_t *seed) {
    for (uint64_t i = 0; i < count; i++)
        a.digits[i] = b.digits[count - 1 - i] =
            i == 0 || i == count - 1 ? size : either_sign(size, seed);
}

static void fill_cancelling(struct factor a, struct factor b, unsigned bits, uint64_t *seed) {
    uint64_t count = word_min(a.count, b.count) / 4 * 4;
    int32_t size =
        (int32_t)random_between(seed, UINT64_C(1) << (bits - 3), UINT64_C(1) << (bits - 2));
    for (uint64_t i = 0; i < count; i++) {
        a.digits[i] = either_sign(size, seed);
        b.digits[count - 1 - i] = i < count / 4 || i >= count / 4 * 3 ? a.digits[i] : -a.digits[i];
    }
}

/* The digits of the period are all of one size, or of any, or all but one are zero. */
static void fill_periodic(struct factor factor, uint64_t period, int32_t size, uint64_t *seed) {
    uint64_t kind = random_between(seed, 0, 2);
    for (uint64_t i = 0; i < factor.count; i++)
        if (i >= period)
            factor.digits[i] = factor.digits[i - period];
        else if (kind == 0)
            factor.digits[i] = (int32_t)random_between(seed, 0, 2 * (uint64_t)size) - size;
        else
            factor.digits[i] = kind == 1 || i == 0 ? either_sign(size, seed) : 0;
}

static void fill_digits(struct factor a, struct factor b, enum hard_family family, unsigned bits,
                        uint64_t *seed) {
    double pairs = (double)word_min(a.count, b.count);
    if (family == HARD_MIRRORED) {
        uint64_t count = word_min(a.count, b.count);
        if (random_word(seed) & 1)
            count = random_between(seed, 1, count);
        fill_mirrored(a, b, count, size_for((double)count, 48, 50.2, bits, seed), seed);
    } else if (family == HARD_CANCELLING) {
        fill_cancelling(a, b, bits, seed);
    } else if (family == HARD_PERIODIC) {
        uint64_t period = random_size(seed, 1, PERIOD_MAX);
        int32_t size = size_for(pairs / (double)period, 47, 52, bits, seed);
        fill_periodic(a, period, size, seed);
        fill_periodic(b, random_word(seed) % 4 ? period : random_size(seed, 1, PERIOD_MAX), size,
                      seed);
    } else {
        int32_t size = size_for(sqrt(pairs), 46, 49.5, bits, seed);
        for (uint64_t i = 0; i < a.count; i++)
            a.digits[i] = either_sign(size, seed);
        for (uint64_t i = 0; i < b.count; i++)
            b.digits[i] = either_sign(size, seed);
    }
}

static void fill_term(const struct job *job, struct product_term term, enum hard_family family,
                      unsigned bits, uint64_t *seed) {
    uint64_t *limbs[2] = {(uint64_t *)job->operand[term.a], (uint64_t *)job->operand[term.b]};
    struct product_operand size[2] = {job->shape.operand[term.a], job->shape.operand[term.b]};
    if (family == HARD_ONES) {
        for (int i = 0; i < 2; i++)
            random_fill(limbs[i], size[i].limbs, FILL_ONES, seed);
    } else if (family == HARD_ONE_BIT) {
        uint64_t width = random_word(seed) & 1 ? random_between(seed, bits - 3, bits + 3)
                                               : random_size(seed, 2, 1000);
        for (int i = 0; i < 2; i++)
            hard_one_bit_in(limbs[i], size[i].limbs, width);
    } else {
        struct factor a = factor_create(size[0], bits);
        struct factor b = term.a == term.b ? a : factor_create(size[1], bits);
        fill_digits(a, b, family, bits, seed);
        join_from(limbs[0], size[0].limbs, a, bits);
        join_from(limbs[1], size[1].limbs, b, bits);
        if (term.a != term.b)
            free(b.digits);
        free(a.digits);
    }
}

void hard_fill_peak(const struct job *job, double exponent, enum isa isa, uint64_t *seed) {
    unsigned bits = fft_plan(isa_lanes(isa), &job->shape).bits;
    struct factor factors[2] = {factor_create(job->shape.operand[0], bits),
                                factor_create(job->shape.operand[1], bits)};
    uint64_t count = word_min(factors[0].count, factors[1].count);
    fill_mirrored(factors[0], factors[1], count, (int32_t)sqrt(exp2(exponent) / (double)count),
                  seed);
    for (int i = 0; i < 2; i++) {
        join_from((uint64_t *)job->operand[i], job->shape.operand[i].limbs, factors[i], bits);
        free(factors[i].digits);
    }
}

/* Last result first, so that where results share an operand the sum of two keeps its pairs. */
void hard_fill(const struct job *job, enum hard_family family, enum isa isa, uint64_t *seed) {
    unsigned bits = fft_plan(isa_lanes(isa), &job->shape).bits;
    for (unsigned i = job->shape.results; i-- > 0;)
        for (unsigned j = 0; j < job->shape.result[i].terms; j++)
            fill_term(job, job->shape.result[i].term[j], family, bits, seed);
}
