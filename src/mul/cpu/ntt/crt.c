#include "mul/cpu/ntt/crt.h"

#include "mul/cpu/ntt/layout.h"

/* The product of the primes but `skipped`, as digits of at most half the base either way. Returns
 * how many there are. */
static unsigned product_digits(int64_t digits[CRT_DIGITS_MAX], const struct crt *crt,
                               unsigned skipped) {
    int64_t base = INT64_C(1) << crt->digit_bits;
    unsigned count = 1;
    digits[0] = 1;
    for (unsigned i = 0; i < crt->primes; i++) {
        if (i == skipped)
            continue;
        __int128 carry = 0;
        for (unsigned j = 0; j < count || carry; j++) {
            __int128 sum = carry + (j < count ? digits[j] * (__int128)prime_value(i) : 0);
            carry = (sum + base / 2) >> crt->digit_bits;
            digits[j] = (int64_t)(sum - carry * base);
            count += j == count;
        }
    }
    return count;
}

static double scale_of(unsigned index, unsigned primes, unsigned levels) {
    uint64_t p = prime_value(index);
    uint64_t divisor = UINT64_C(1) << levels;
    for (unsigned i = 0; i < primes; i++)
        if (i != index)
            divisor = prime_multiply(divisor, prime_value(i), p);
    return prime_balance(prime_power(divisor, p - 2, p), p);
}

void crt_init(struct crt *crt, unsigned primes, unsigned bits, unsigned levels) {
    *crt = (struct crt){.primes = primes, .bits = bits, .digit_bits = bits / layout_fields(primes)};
    int64_t digits[CRT_DIGITS_MAX];
    crt->digits = product_digits(digits, crt, primes);
    for (unsigned j = 0; j < crt->digits; j++)
        crt->modulus[j] = (double)digits[j];
    for (unsigned i = 0; i < primes; i++) {
        unsigned count = product_digits(digits, crt, i);
        for (unsigned j = 0; j < count; j++)
            crt->cofactor[j][i] = (double)digits[j];
        crt->cofactor_digits = (unsigned)word_max(crt->cofactor_digits, count);
        crt->prime[i] = (double)prime_value(i);
        crt->scale[i] = scale_of(i, primes, levels);
    }
    crt->digits = (unsigned)word_max(crt->digits, crt->cofactor_digits + 1);
}
