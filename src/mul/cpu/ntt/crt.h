/* Constants of the Chinese remainder step. With M the product of the primes, a coefficient x with
 * residues r[i] is
 *
 *     x = sum of y[i] * (M / p[i]) - q * M,    y[i] = r[i] * (M / p[i])^-1 mod p[i],
 *
 * where q is the floor of the sum of y[i] / p[i]. The layout keeps x below 0.99M, so a rough sum
 * finds q. M and M / p[i] are held as signed digits, two or three to a coefficient's width. */
#ifndef MILU_MUL_CPU_NTT_CRT_H
#define MILU_MUL_CPU_NTT_CRT_H

#include "mul/cpu/ntt/prime.h"

enum {
    CRT_COLUMNS = 64, /* coefficients of any width that fill whole limbs */
    CRT_DIGITS_MAX = 10,
    CRT_CARRY_LIMBS = 3
};

/* What a run of coefficients carries out: under 2M / 2^bits < 2^(297 - 120). */
struct crt_carry {
    uint64_t limb[CRT_CARRY_LIMBS];
};

struct crt {
    unsigned primes, bits;
    unsigned digit_bits;              /* 30 to 48 */
    unsigned digits, cofactor_digits; /* of M and of M / p[i]; the first is greater */
    double prime[PRIMES_MAX];
    double scale[PRIMES_MAX]; /* gives y[i], and undoes the transform's factor */
    double modulus[CRT_DIGITS_MAX];
    double cofactor[CRT_DIGITS_MAX][PRIMES_MAX];
};

/* For residues that have been through `levels` inverse levels. */
void crt_init(struct crt *crt, unsigned primes, unsigned bits, unsigned levels);

#endif
