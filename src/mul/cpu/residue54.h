/* Residues modulo a prime p of 54 bits, which check a product: res(a) * res(b) = res(a * b).
 *
 * The choice of p. A product passes only if p divides its error. A transform that rounds wrongly is
 * off by one in a few digits, or in every k-th if its operands are periodic. The prime 2^61 - 1 of
 * hash61.h would miss such errors far too often: it divides 2^i - 2^j whenever 61 divides i - j,
 * and most patterns that repeat 61 times. Here q = (p - 1) / 2 is prime too, so 2^k is neither 1
 * nor -1 for 0 < k < q, and q is more than the bits of any product. Hence p divides no error of the
 * form 2^i or 2^i +- 2^j, nor a pattern repeated at equal steps unless it divides the pattern. Its
 * bits have no pattern of their own, so any other error passes about once in 10^16 times.
 *
 * 54 bits let a vector unit take the residue with four multiplications a limb. */
#ifndef MILU_MUL_CPU_RESIDUE54_H
#define MILU_MUL_CPU_RESIDUE54_H

#include "base/tasks.h"
#include "base/word.h"

/* The first safe prime above 2^54 divided by the golden ratio. */
#define RESIDUE54_PRIME UINT64_C(0x278dde6e5fda17)

/* Not the residue of any number. */
#define RESIDUE54_UNKNOWN UINT64_MAX

enum {
    RESIDUE54_SPANS_MAX = 4,
    RESIDUE54_THREAD_LIMBS = 1024, /* that pay for a thread, from bench_api_check on a card */
    RESIDUE54_HALF_BITS = 27,
    RESIDUE54_SUMS = 4,  /* each half of a limb, times each half of its weight */
    RESIDUE54_ROWS = 28, /* vectors in a block; with the sums of the last, 32 terms of 59 bits */
    RESIDUE54_LANES_MAX = 8
};

/* Powers of two modulo p, for the kernel of one instruction set. */
struct residue54 {
    enum isa isa;
    uint64_t row[RESIDUE54_ROWS + RESIDUE54_SUMS][2]; /* in halves: of a block's rows, then sums */
    uint64_t lane[RESIDUE54_SUMS][RESIDUE54_LANES_MAX]; /* of each lane of the final sums */
};

struct limb_span {
    const uint64_t *limbs;
    uint64_t count;
};

void residue54_init(struct residue54 *tables, enum isa isa);

/* The residue of each of `count` numbers. They mean nothing once the context is cancelled. */
void residue54_take(const struct residue54 *tables, uint64_t *residues,
                    const struct limb_span *spans, unsigned count, const struct workers *workers);

/* The residue of ASCII digits of base 10 or 16, in either case, on the context's threads. It is
 * RESIDUE54_UNKNOWN if some byte is no such digit. */
uint64_t residue54_of_text(const struct context *context, const char *text, uint64_t length,
                           unsigned base);

uint64_t residue54_power(uint64_t base, uint64_t exponent);

static inline uint64_t residue54_add(uint64_t a, uint64_t b) {
    return (a + b) % RESIDUE54_PRIME;
}

static inline uint64_t residue54_multiply(uint64_t a, uint64_t b) {
    return (uint64_t)((uint128)a * b % RESIDUE54_PRIME);
}

#endif
