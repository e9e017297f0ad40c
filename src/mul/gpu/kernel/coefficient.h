/* The sources of a number before its carries: an NTT, a schoolbook product or a sum. Each gives
 * coefficients of up to three limbs. Unless they are narrow, there is one for each limb of the
 * number. */
#ifndef MILU_MUL_GPU_KERNEL_COEFFICIENT_H
#define MILU_MUL_GPU_KERNEL_COEFFICIENT_H

#include "mul/gpu/kernel/ntt.h"

struct coefficient {
    uint64_t limb[3];
};

/* c += a b */
KERNEL_PART void coefficient_add(struct coefficient *c, uint64_t a, uint64_t b) {
#ifdef __CUDACC__
    asm("mad.lo.cc.u64 %0, %3, %4, %0; madc.hi.cc.u64 %1, %3, %4, %1; addc.u64 %2, %2, 0;"
        : "+l"(c->limb[0]), "+l"(c->limb[1]), "+l"(c->limb[2])
        : "l"(a), "l"(b));
#else
    uint128 product = (uint128)a * b;
    uint128 sum = ((uint128)c->limb[1] << 64 | c->limb[0]) + product;
    c->limb[0] = (uint64_t)sum;
    c->limb[1] = (uint64_t)(sum >> 64);
    c->limb[2] += sum < product;
#endif
}

/* By the Chinese remainder theorem. With M the product of the primes and y = x / (M / p) mod p,
 *
 *     x = sum of y M / p - M floor(sum of y / p).
 *
 * The last sum is taken to 59 bits and comes out low by under 2^-25. Adding 2^-20 makes its floor
 * right for every x below (1 - 2^-20) M. The first sum is taken in digits of 30 bits, one for each
 * prime, so that with y below 2p no column overflows a limb. */
enum { CRT_POINT = 59, CRT_MARGIN_BITS = 20, CRT_DIGIT_BITS = 30 };

struct crt {
    struct field field[PRIMES_MAX];
    struct factor scale[PRIMES_MAX];       /* from a word of a plane to y */
    uint32_t reciprocal[PRIMES_MAX];       /* 2^59 / p */
    uint32_t part[PRIMES_MAX][PRIMES_MAX]; /* M / p, whose top digit is 0 */
    uint32_t negated[PRIMES_MAX];          /* -M */
};

struct from_planes {
    struct crt crt;
    struct planes planes[PRODUCT_RESULTS_MAX];
    struct divisor degree;
    uint32_t length; /* N */
    uint32_t filled; /* coefficients of each polynomial; the rest count as zeros */
    struct divisor bits;
};

/* Constant primes. */
KERNEL_PART struct coefficient coefficient_from_planes(const struct from_planes *from,
                                                       struct planes planes, uint32_t item,
                                                       uint32_t at, unsigned primes) {
    struct coefficient c = {{0, 0, 0}};
    if (at >= from->length || at - divide(at, from->degree) * from->degree.value >= from->filled)
        return c;
    const uint32_t *word =
        planes.words + (item * from->length + inverse_place(at, from->degree, from->length));
    const struct crt *crt = &from->crt;
    uint64_t wraps = UINT64_C(1) << (CRT_POINT - CRT_MARGIN_BITS);
    uint32_t y[PRIMES_MAX];
    UNROLLED (prime, primes) {
        y[prime] = field_times(*word, crt->scale[prime], crt->field[prime]);
        wraps += (uint64_t)y[prime] * crt->reciprocal[prime];
        word += prime + 1 < primes ? planes.prime_stride : 0;
    }
    uint64_t column = 0;
    UNROLLED (digit, primes) {
        column += (uint64_t)(uint32_t)(wraps >> CRT_POINT) * crt->negated[digit];
        UNROLLED (prime, primes)
            if (digit + 1 < primes)
                column += (uint64_t)y[prime] * crt->part[prime][digit];
        uint64_t value = column & ((1U << CRT_DIGIT_BITS) - 1);
        uint32_t bit = digit * CRT_DIGIT_BITS;
        c.limb[bit / 64] |= value << bit % 64;
        if (bit % 64 > 64 - CRT_DIGIT_BITS)
            c.limb[bit / 64 + 1] = value >> (64 - bit % 64);
        column >>= CRT_DIGIT_BITS;
    }
    return c;
}

/* By the schoolbook method. */
struct from_limbs {
    struct source source[PRODUCT_OPERANDS_MAX];
    struct product_window window[PRODUCT_RESULTS_MAX];
};

KERNEL_PART struct coefficient coefficient_from_limbs(const struct from_limbs *from,
                                                      unsigned result, uint32_t item, uint32_t at) {
    struct coefficient c = {{0, 0, 0}};
    for (unsigned t = 0; t < from->window[result].terms; t++) {
        struct source a = from->source[from->window[result].term[t].a];
        struct source b = from->source[from->window[result].term[t].b];
        uint32_t degree = at - a.shift - b.shift;
        if (degree >= a.count + b.count)
            continue;
        uint32_t first = degree >= b.count ? degree - b.count + 1 : 0;
        int count = (int)((degree < a.count ? degree + 1 : a.count) - first);
        const uint64_t *rising = source_item(&a, item) + first;
        const uint64_t *falling = source_item(&b, item) + (degree - first);
        for (int i = 0; i < count; i++)
            coefficient_add(&c, rising[i], falling[-i]);
    }
    return c;
}

/* As the sum or difference of two multiples. A source without limbs stands for 1. */
struct from_addends {
    struct source source[2];
    uint64_t word[2];
    bool subtract;
};

KERNEL_PART uint64_t addend_limb(struct source source, uint32_t item, uint32_t at) {
    if (at - source.shift >= source.count)
        return 0;
    return source.limbs ? source_item(&source, item)[at - source.shift] : 1;
}

/* To subtract, the second multiple is complemented, which adds B^2 - 1 to every coefficient. That
 * sums to -(B + 1) modulo the length, so the first coefficient gains B + 1 more. */
KERNEL_PART struct coefficient coefficient_from_addends(const struct from_addends *from,
                                                        uint32_t item, uint32_t at) {
    uint128 second = (uint128)addend_limb(from->source[1], item, at) * from->word[1];
    second = from->subtract ? ~second : second;
    struct coefficient c = {{(uint64_t)second, (uint64_t)(second >> 64), 0}};
    coefficient_add(&c, addend_limb(from->source[0], item, at), from->word[0]);
    if (from->subtract && at == 0) {
        coefficient_add(&c, UINT64_MAX, 1);
        coefficient_add(&c, 2, 1);
    }
    return c;
}

#endif
