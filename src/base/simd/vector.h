/* Vectors of doubles (vec) and of 64-bit words (ivec), so that a kernel is written once for every
 * instruction set. A kernel's header is compiled once for each, by a file that first includes one
 * vector_ISA.h. That sets VEC_LANES and VEC_FUSED, includes this, and defines what is only declared
 * here. It also sets VEC_SPILL_FREE, to 1 where arithmetic takes no operand from memory: a kernel
 * then orders its steps so that few vectors are live at once.
 *
 * The types are GCC's vector extension, so C's operators and subscripts work on them too. Loads and
 * stores need no alignment. */
#ifndef MILU_BASE_SIMD_VECTOR_H
#define MILU_BASE_SIMD_VECTOR_H

#include <stdint.h>

#define VEC_INLINE static inline __attribute__((always_inline))

typedef double vec __attribute__((vector_size(8 * VEC_LANES), may_alias));
typedef uint64_t ivec __attribute__((vector_size(8 * VEC_LANES), may_alias));
typedef double vec_unaligned __attribute__((vector_size(8 * VEC_LANES), may_alias, aligned(1)));
typedef uint64_t ivec_unaligned __attribute__((vector_size(8 * VEC_LANES), may_alias, aligned(1)));

VEC_INLINE vec vec_broadcast(double value);

/* These round once if VEC_FUSED, and otherwise twice. */
VEC_INLINE vec vec_fmadd(vec a, vec b, vec c);  /* a * b + c */
VEC_INLINE vec vec_fmsub(vec a, vec b, vec c);  /* a * b - c */
VEC_INLINE vec vec_fnmadd(vec a, vec b, vec c); /* c - a * b */

/* The larger of `most`, which is not negative, and |a|. */
VEC_INLINE vec vec_max_abs(vec most, vec a);

VEC_INLINE void vec_transpose(vec rows[VEC_LANES]);

/* Shifts each lane by its own count, below 64. Where the counts are equal, GCC would turn the plain
 * operator into a shift by a scalar, which is slower on Intel's cores. */
VEC_INLINE ivec ivec_shift_left_each(ivec a, ivec bits);
VEC_INLINE ivec ivec_shift_right_each(ivec a, ivec bits);

/* The full product of the low 32 bits of each lane. */
VEC_INLINE ivec ivec_mul32(ivec a, ivec b);

/* Sees 32 bytes at `from` as eight 32-bit pieces. A lane whose halves hold k and k + 1 receives
 * those two pieces. */
VEC_INLINE ivec ivec_pick(const unsigned char *from, ivec pieces);

/* Writes lane i of the three words at to + at[i], and may overwrite the 8 bytes after them. */
VEC_INLINE void ivec_store_triples(unsigned char *to, const uint64_t at[VEC_LANES],
                                   const ivec words[3]);

VEC_INLINE vec vec_load(const double *from) {
    return *(const vec_unaligned *)from;
}

VEC_INLINE void vec_store(double *to, vec a) {
    *(vec_unaligned *)to = a;
}

VEC_INLINE vec vec_add(vec a, vec b) {
    return a + b;
}

VEC_INLINE vec vec_sub(vec a, vec b) {
    return a - b;
}

VEC_INLINE vec vec_mul(vec a, vec b) {
    return a * b;
}

/* The casts keep the bits. */
VEC_INLINE ivec vec_to_bits(vec a) {
    return (ivec)a;
}

VEC_INLINE vec vec_from_bits(ivec a) {
    return (vec)a;
}

VEC_INLINE ivec ivec_load(const uint64_t *from) {
    return *(const ivec_unaligned *)from;
}

VEC_INLINE void ivec_store(uint64_t *to, ivec a) {
    *(ivec_unaligned *)to = a;
}

VEC_INLINE ivec ivec_broadcast(uint64_t value) {
    return (ivec){0} + value;
}

VEC_INLINE ivec ivec_add(ivec a, ivec b) {
    return a + b;
}

VEC_INLINE ivec ivec_sub(ivec a, ivec b) {
    return a - b;
}

VEC_INLINE ivec ivec_and(ivec a, ivec b) {
    return a & b;
}

VEC_INLINE ivec ivec_or(ivec a, ivec b) {
    return a | b;
}

VEC_INLINE ivec ivec_xor(ivec a, ivec b) {
    return a ^ b;
}

/* Moves each lane up by one, and the last to the first. */
VEC_INLINE ivec ivec_rotate(ivec a) {
    ivec rotated = a;
#pragma GCC unroll 8
    for (int i = 0; i < VEC_LANES; i++)
        rotated[(i + 1) % VEC_LANES] = a[i];
    return rotated;
}

/* Shifts fill with zeros and take counts below 64. */
VEC_INLINE ivec ivec_shift_left(ivec a, unsigned bits) {
    return a << bits;
}

VEC_INLINE ivec ivec_shift_right(ivec a, unsigned bits) {
    return a >> bits;
}

#endif
