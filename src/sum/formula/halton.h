/* Counts Halton's points 1 to N, in bases 2 and 3, that fall in the circle inscribed in the unit
 * square. A coordinate is the radical inverse of the index: its digits mirrored about the point.
 *
 * Indices are below 2^52 and 3^32, so both mirror images are exact in doubles. The indices of a
 * chunk share all their ternary digits but the last six. */
#ifndef MILU_SUM_FORMULA_HALTON_H
#define MILU_SUM_FORMULA_HALTON_H

#include "sum/formula/chunk.h"
#include "sum/formula/vector.h"

#define HALTON_THREE_32 1853020188851841.0
#define HALTON_THREE_26 2541865828329.0

HOST_DEVICE ivec halton_swap(ivec word, int distance, uint64_t mask) {
    return (word >> distance & mask) | (word & mask) << distance;
}

/* The first coordinate, less 1/2. */
HOST_DEVICE vec halton_x(ivec index) {
#ifdef __CUDA_ARCH__
    index = __brevll(index);
#elif defined(VEC_REVERSES_BITS)
    index = ivec_reverse_bits(index);
#else
    index = halton_swap(halton_swap(index, 1, 0x5555555555555555), 2, 0x3333333333333333);
    index = halton_swap(halton_swap(index, 4, 0x0f0f0f0f0f0f0f0f), 8, 0x00ff00ff00ff00ff);
    index = halton_swap(halton_swap(index, 16, 0x0000ffff0000ffff), 32, 0x00000000ffffffff);
#endif
    return vec_from_bits(index >> 12 | (uint64_t)1023 << 52) - 1.5;
}

/* 3^32 times the second coordinate, less 1/2, of a chunk's first point. */
HOST_DEVICE double halton_base(uint64_t unit) {
    uint64_t mirrored = 0;
    for (int digit = 0; digit < 26; digit++, unit /= 3)
        mirrored = 3 * mirrored + unit % 3;
    return (double)(int64_t)mirrored - HALTON_THREE_32 / 2;
}

/* Reverses three ternary digits. */
HOST_DEVICE int halton_mirror(int digits) {
    return digits % 3 * 9 + digits / 3 % 3 * 3 + digits / 9;
}

/* 1 for a point outside the circle. `scaled_y` is on the scale of halton_base. */
HOST_DEVICE ivec halton_miss(ivec index, vec scaled_y) {
    vec x = halton_x(index), y = scaled_y * (1 / HALTON_THREE_32);
    return vec_to_bits(0.25 - (x * x + y * y)) >> 63;
}

/* The hits in the whole chunk of each lane. `base` is its halton_base. */
HOST_DEVICE ivec halton_whole(ivec unit, vec base) {
    ivec index = unit * (uint64_t)CHUNK_HALTON_TERMS, misses = ivec_broadcast(0);
    for (int high = 0; high < 27; high++, index += 27) {
        vec scaled_y = base + halton_mirror(high) * HALTON_THREE_26;
        UNROLL_LOOP
        for (int low = 0; low < 27; low++)
            misses += halton_miss(index + (uint64_t)low,
                                  scaled_y + halton_mirror(low) * (27 * HALTON_THREE_26));
    }
    return (uint64_t)CHUNK_HALTON_TERMS - misses;
}

/* The hits in a first or last chunk, repeated in every lane. */
HOST_DEVICE ivec halton_edge(const struct chunk_job *job, uint64_t unit) {
    uint64_t first = unit * CHUNK_HALTON_TERMS;
    int count = (int)(chunk_end(job, unit, CHUNK_HALTON_TERMS) - first);
    double base = halton_base(unit);
    ivec hits = ivec_broadcast(0);
    for (int k = unit == 0; k < count; k++) {
        double scaled_y =
            base + (27 * halton_mirror(k % 27) + halton_mirror(k / 27)) * HALTON_THREE_26;
        hits += 1 - halton_miss(ivec_broadcast(first + (uint64_t)k), vec_broadcast(scaled_y));
    }
    return hits;
}

#endif
