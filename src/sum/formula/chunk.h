/* What the estimates of pi and the integral share. This folder compiles as C, CUDA and OpenCL C.
 *
 * Their unit is a chunk of consecutive terms, worth an exact fixed-point number. The first and last
 * chunks of a job are edges, summed term by term. All others are whole, and are summed by faster
 * code. Chunk sizes and the order of operations are part of the format of `sum`. */
#ifndef MILU_SUM_FORMULA_CHUNK_H
#define MILU_SUM_FORMULA_CHUNK_H

#include "sum/formula/formula.h"
#include "sum/portable.h"

enum {
    CHUNK_TERMS = 1024,
    CHUNK_HALTON_TERMS = 729, /* 3^6 */
    CHUNK_WORDS = 3,          /* of a sum, little-endian and in two's complement */
    CHUNK_FRACTION_BITS = 128
};

/* Words only, so that every device lays it out alike, one without doubles included. */
struct chunk_job {
    uint64_t end;   /* one past the last term's index */
    uint64_t units; /* chunks */
    uint64_t seed;
    uint64_t from, to, step; /* the bits of doubles: the range of a quadrature and its interval */
};

HOST_DEVICE int chunk_is_edge(const struct chunk_job *job, uint64_t unit) {
    return unit == 0 || unit + 1 == job->units;
}

/* One past the last term of a chunk of `size` terms. */
HOST_DEVICE uint64_t chunk_end(const struct chunk_job *job, uint64_t unit, uint64_t size) {
    return unit + 1 == job->units ? job->end : (unit + 1) * size;
}

HOST_DEVICE void chunk_add_count(uint64_t *sum, uint64_t count) {
    sum[CHUNK_FRACTION_BITS / 64] += count;
}

/* Adds the double with these bits, cut towards zero. It is below 2^63 in size. */
HOST_DEVICE void chunk_add_real(uint64_t *sum, uint64_t bits) {
    const uint64_t hidden = (uint64_t)1 << 52;
    uint64_t mantissa = (bits & (hidden - 1)) | hidden;
    uint64_t carry = bits >> 63, negate = 0 - carry;
    int shift = (int)(bits >> 52 & 2047) - 1075 + CHUNK_FRACTION_BITS;
    UNROLL_LOOP
    for (int i = 0; i < CHUNK_WORDS; i++, shift -= 64) {
        uint64_t word = shift < 0 ? mantissa >> (-shift & 63) : mantissa << (shift & 63);
        word = ((shift > -64 && shift < 64 ? word : 0) ^ negate) + carry;
        carry = word < carry;
        sum[i] += word;
        carry += sum[i] < word;
    }
}

#endif
