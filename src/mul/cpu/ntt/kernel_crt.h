/* From residues to limbs (crt.h). Each lane follows its own row, so even carries are vector work.
 *
 * With digits of D <= 48 bits, |y| <= 0.63p and at most six primes, a digit's sum of products is
 * below 6 * 0.41 * 2^50 * 2^(D - 1) < 2^(51 + D), as a wide sum needs. Its low part, less
 * q * M[j] with |q| <= 4, is below 10 * 2^47. A place of the row collects at most five of each. */
#ifndef MILU_MUL_CPU_NTT_KERNEL_CRT_H
#define MILU_MUL_CPU_NTT_KERNEL_CRT_H

#include <string.h>

/* Adds CRT_COLUMNS coefficients, from `column` on, to the signed places of their rows. */
VEC_INLINE void crt_accumulate(ivec *places, const struct crt *crt, const double *const bands[],
                               uint64_t column, unsigned primes) {
    struct modulus modulus[PRIMES_MAX];
    unsigned unit = crt->digit_bits;
    unsigned digits = crt->digits;
    unsigned cofactor_digits = crt->cofactor_digits;
    for (unsigned i = 0; i < primes; i++)
        modulus[i] = modulus_of(crt->prime[i]);
    for (uint64_t c = column; c < column + CRT_COLUMNS; c++, places += layout_fields(primes)) {
        vec y[PRIMES_MAX];
        vec fraction = vec_broadcast(-0.499);
#pragma GCC unroll 6
        for (unsigned i = 0; i < primes; i++) {
            y[i] = mod_multiply(vec_load(bands[i] + c * VEC_LANES), vec_broadcast(crt->scale[i]),
                                modulus[i]);
            fraction = vec_fmadd(y[i], modulus[i].inverse, fraction);
        }
        vec q = vec_round(fraction);
        ivec high = ivec_broadcast(0);
        for (unsigned j = 0; j < digits; j++) {
            ivec place = ivec_add(places[j], high);
            vec low = vec_broadcast(0);
            high = ivec_broadcast(0);
            if (j < cofactor_digits) {
                struct wide sum = wide_start(unit, y[0], vec_broadcast(crt->cofactor[j][0]));
#pragma GCC unroll 6
                for (unsigned i = 1; i < primes; i++)
                    sum = wide_add(sum, y[i], vec_broadcast(crt->cofactor[j][i]));
                low = wide_low(sum);
                high = wide_high(sum);
            }
            low = vec_fnmadd(q, vec_broadcast(crt->modulus[j]), low);
            places[j] = ivec_add(place, vec_to_integer(low));
        }
    }
}

static void crt_recombine(uint64_t *limbs, struct crt_carry spill[], const struct crt *crt,
                          const double *const bands[], uint64_t columns) {
    ivec places[3 * CRT_COLUMNS + CRT_DIGITS_MAX];
    ivec packed[COEFFICIENT_BITS_MAX];
    ivec carry = ivec_broadcast(0);
    uint64_t filled = (uint64_t)layout_fields(crt->primes) * CRT_COLUMNS;
    memset(places, 0, CRT_DIGITS_MAX * sizeof(ivec));
    for (uint64_t column = 0; column < columns; column += CRT_COLUMNS, limbs += crt->bits) {
        memset(places + CRT_DIGITS_MAX, 0, filled * sizeof(ivec));
        if (crt->primes == 3)
            crt_accumulate(places, crt, bands, column, 3);
        else if (crt->primes == 4)
            crt_accumulate(places, crt, bands, column, 4);
        else if (crt->primes == 5)
            crt_accumulate(places, crt, bands, column, 5);
        else
            crt_accumulate(places, crt, bands, column, PRIMES_MAX);
        carry = limbs_pack(packed, crt->bits, places, crt->digit_bits, carry);
        limbs_store(limbs, columns / CRT_COLUMNS * crt->bits, packed, crt->bits);
        memcpy(places, places + filled, CRT_DIGITS_MAX * sizeof(ivec));
    }
    limbs_pack(packed, CRT_CARRY_LIMBS, places, crt->digit_bits, carry);
    for (unsigned j = 0; j < CRT_CARRY_LIMBS; j++)
        for (unsigned lane = 0; lane < VEC_LANES; lane++)
            spill[lane].limb[j] = packed[j][lane];
}

#endif
