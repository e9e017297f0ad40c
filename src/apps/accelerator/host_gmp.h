/* Which GMP a call would have reached without the accelerator.
 *
 * A process may hold several, as Python does with the gmpy2 and python-flint wheels, each in a
 * scope of its own and with its own allocator. The caller's address tells which one it meant. */
#ifndef MILU_APPS_ACCELERATOR_HOST_GMP_H
#define MILU_APPS_ACCELERATOR_HOST_GMP_H

#include <gmp.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

// NOLINTBEGIN(bugprone-reserved-identifier): GMP declares these two only in a private header
void __gmpn_mulmod_bnm1(mp_ptr result, mp_size_t n, mp_srcptr a, mp_size_t a_limbs, mp_srcptr b,
                        mp_size_t b_limbs, mp_ptr scratch);
void __gmpn_sqrmod_bnm1(mp_ptr result, mp_size_t n, mp_srcptr a, mp_size_t a_limbs, mp_ptr scratch);
// NOLINTEND(bugprone-reserved-identifier)

/* For the callers at [start, start + bytes). A function that their GMP lacks is NULL. */
struct host_gmp {
    uintptr_t start, bytes;
    __typeof__(mpn_mul) *mul;
    __typeof__(mpn_mul_n) *mul_n;
    __typeof__(mpn_sqr) *sqr;
    __typeof__(__gmpn_mulmod_bnm1) *mulmod_bnm1;
    __typeof__(__gmpn_sqrmod_bnm1) *sqrmod_bnm1;
    bool is_tested; /* its version is one whose internal functions are known */
};

/* The latest answer for each page of code, by its number modulo the size. */
enum { HOST_GMP_HINTS = 1024, HOST_GMP_PAGE_BYTES = 4096 };
extern const struct host_gmp *_Atomic host_gmp_hints[HOST_GMP_HINTS]
    __attribute__((visibility("hidden")));

const struct host_gmp *host_gmp_find(const void *caller);

/* Never NULL. The settings are loaded once this has returned. */
static inline const struct host_gmp *host_gmp_of(const void *caller) {
    const struct host_gmp *hint = atomic_load_explicit(
        &host_gmp_hints[(uintptr_t)caller / HOST_GMP_PAGE_BYTES % HOST_GMP_HINTS],
        memory_order_acquire);
    return hint && (uintptr_t)caller - hint->start < hint->bytes ? hint : host_gmp_find(caller);
}

#endif
