/* Times single calls of GMP on random operands. Run it alone and under `milu accelerate`.
 *
 *     bench_gmp_calls DIGITS
 *
 * The digits are those of each factor, of the divisor, of the root or of the factorial. */
#include <gmp.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/os/clock.h"

enum { ROUNDS = 3 };

#define TIME(call, ...)                                                                            \
    do {                                                                                           \
        double best = INFINITY;                                                                    \
        for (int round = 0; round < ROUNDS; round++) {                                             \
            double start = clock_seconds();                                                        \
            call(__VA_ARGS__);                                                                     \
            best = fmin(best, clock_seconds() - start);                                            \
        }                                                                                          \
        printf("%-12s %.4f s\n", #call, best);                                                     \
    } while (0)

/* The least n, to within a thousandth, whose factorial has so many digits. */
static unsigned long factorial_of_length(double digits) {
    unsigned long n = 1;
    while (lgamma((double)n + 1) < digits * M_LN10)
        n += n / 1000 + 1;
    return n;
}

int main(int argc, char **argv) {
    double digits = argc == 2 ? strtod(argv[1], NULL) : 0;
    if (!(digits >= 100 && digits <= 1e9)) {
        fputs("usage: bench_gmp_calls DIGITS, from 100 to 1e9\n", stderr);
        return 2;
    }
    mp_bitcnt_t bits = (mp_bitcnt_t)(digits * M_LN10 / M_LN2);
    unsigned long n = factorial_of_length(digits);
    gmp_randstate_t random;
    gmp_randinit_default(random);
    mpz_t a, b, twice, result, rest;
    mpz_inits(a, b, twice, result, rest, NULL);
    mpz_urandomb(a, random, bits);
    mpz_urandomb(b, random, bits);
    mpz_urandomb(twice, random, 2 * bits);
    char *text = mpz_get_str(NULL, 10, a);

    TIME(mpz_mul, result, a, b);
    TIME(mpz_tdiv_qr, result, rest, twice, b);
    TIME(mpz_sqrtrem, result, rest, twice);
    TIME(mpz_get_str, text, 10, a);
    TIME(mpz_set_str, result, text, 10);
    TIME(mpz_gcd, result, a, b);
    TIME(mpz_fac_ui, result, n);

    free(text);
    mpz_clears(a, b, twice, result, rest, NULL);
    gmp_randclear(random);
    return 0;
}
