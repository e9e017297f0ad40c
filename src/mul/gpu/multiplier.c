#include "mul/gpu/multiplier.h"

/* All the primes between 2^29 and 2^30 that are 1 modulo 2^23, largest first. */
static const uint32_t moduli[PRIMES_MAX] = {998244353, 897581057, 880803841,
                                            754974721, 645922817, 595591169};

#define DIGIT_MASK ((1U << CRT_DIGIT_BITS) - 1)

static uint32_t times(uint64_t a, uint64_t b, uint32_t p) {
    return (uint32_t)(a * b % p);
}

static uint32_t power(uint32_t base, uint32_t exponent, uint32_t p) {
    uint32_t result = 1;
    for (; exponent; exponent >>= 1, base = times(base, base, p))
        if (exponent & 1)
            result = times(result, base, p);
    return result;
}

/* The inverse of p = 1 + k 2^23 modulo 2^32 is 1 - k 2^23 = 2 - p. */
static struct field field_of(uint32_t p) {
    return (struct field){p, 2 * p, 0 - p, 2 - p};
}

/* The product of the first `primes` moduli without number `skipped`, in digits of CRT_DIGIT_BITS.
 * `digits` starts as zeros. */
static void product_without(uint32_t digits[PRIMES_MAX], unsigned primes, unsigned skipped) {
    digits[0] = 1;
    for (unsigned i = 0; i < primes; i++) {
        uint64_t carry = 0;
        for (unsigned j = 0; j < primes && i != skipped; j++, carry >>= CRT_DIGIT_BITS) {
            carry += (uint64_t)digits[j] * moduli[i];
            digits[j] = carry & DIGIT_MASK;
        }
    }
}

/* `crt` starts as zeros. The scale has 2^96 because field_reduce divides both operands and their
 * product by 2^32. M is odd, so negating it carries nothing. */
static void crt_init(struct crt *crt, unsigned primes) {
    product_without(crt->negated, primes, primes);
    for (unsigned i = 0; i < primes; i++) {
        uint32_t p = moduli[i];
        uint32_t others = 1;
        for (unsigned j = 0; j < primes; j++)
            others = j == i ? others : times(others, moduli[j], p);
        crt->field[i] = field_of(p);
        crt->reciprocal[i] = (uint32_t)((UINT64_C(1) << CRT_POINT) / p);
        crt->scale[i] = factor_of(times(power(others, p - 2, p), power(2, 3 * 32, p), p), p);
        product_without(crt->part[i], primes, i);
        crt->negated[i] = (crt->negated[i] ^ DIGIT_MASK) + (i == 0);
    }
}

static uint32_t twiddle_count(const struct gpu_mul_tuning *tuning, uint64_t limbs) {
    return 1U << (layout_order_max(tuning, limbs) - 1);
}

uint64_t gpu_multiplier_table_bytes(const struct gpu_mul_tuning *tuning, uint64_t limbs) {
    return (uint64_t)twiddle_count(tuning, limbs) * PRIMES_MAX * sizeof(struct factor);
}

void gpu_multiplier_init(struct gpu_multiplier *multiplier, struct context *context,
                         const struct gpu_mul_tuning *tuning, uint64_t limbs) {
    *multiplier = (struct gpu_multiplier){
        .context = context, .tuning = *tuning, .twiddle_count = twiddle_count(tuning, limbs)};
    for (unsigned primes = PRIMES_MIN; primes <= PRIMES_MAX; primes++)
        crt_init(&multiplier->crt[primes - PRIMES_MIN], primes);
    /* Five primes hold M / B^2 products of two limbs, and six hold more than any job has. */
    uint32_t digits[PRIMES_MAX] = {0};
    product_without(digits, PRIMES_MIN, PRIMES_MIN);
    uint64_t most = digits[4] >> (128 - 4 * CRT_DIGIT_BITS);
    multiplier->tuning.five_prime_max =
        word_min(tuning->five_prime_max, most - (most >> CRT_MARGIN_BITS) - 1);
}

milu_status gpu_multiplier_load(struct gpu_multiplier *multiplier, const struct queue_table *table,
                                struct queue *queue, void *twiddles) {
    multiplier->table = table;
    multiplier->queue = queue;
    multiplier->twiddles = twiddles;
    while (columns_shared_bytes(multiplier->tuning.column_levels) > queue->shared_bytes)
        multiplier->tuning.column_levels--;
    for (unsigned i = 0; i < PRIMES_MAX; i++) {
        uint32_t p = moduli[i];
        uint32_t nonresidue = 2;
        while (power(nonresidue, (p - 1) / 2, p) == 1)
            nonresidue++;
        union product_arguments a = {
            .table = {.entries = multiplier->twiddle_count, .field = field_of(p)}};
        a.table.table = multiplier->twiddles + (uint64_t)i * multiplier->twiddle_count;
        for (unsigned bit = 0; bit < ORDER_MAX - 1; bit++)
            a.table.root[bit] = factor_of(power(nonresidue, (p - 1) >> (bit + 2), p), p);
        TRY(gpu_multiplier_launch(multiplier, KERNEL_TABLE,
                                  ceil_div(a.table.entries, TABLE_THREADS), 0, &a));
    }
    return MILU_OK;
}

struct crt gpu_multiplier_crt(const struct gpu_multiplier *multiplier, unsigned primes,
                              unsigned order) {
    struct crt crt = multiplier->crt[primes - PRIMES_MIN];
    for (unsigned i = 0; i < primes; i++) {
        uint32_t p = moduli[i];
        crt.scale[i] =
            factor_of(times(crt.scale[i].value, field_inverse_power_of_two(order, p).value, p), p);
    }
    return crt;
}
