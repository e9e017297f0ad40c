/* The five functions of GMP's that libmilu-gmp.so stands in for. GMP's division, roots, conversion
 * and gcd all multiply through them. A product that is short, or that fails here for any reason,
 * goes to the caller's own GMP with its operands untouched. */
#include "apps/accelerator/host_gmp.h"
#include "apps/accelerator/multiply.h"
#include "apps/accelerator/settings.h"

#define CALLER __builtin_return_address(0)

static inline struct product product_of(mp_ptr result, mp_srcptr a, mp_size_t a_limbs, mp_srcptr b,
                                        mp_size_t b_limbs) {
    return a_limbs >= b_limbs
               ? (struct product){result, a, b, (uint64_t)a_limbs, (uint64_t)b_limbs}
               : (struct product){result, b, a, (uint64_t)b_limbs, (uint64_t)a_limbs};
}

/* Out of line, so that a short product passes through without a stack frame. */
static __attribute__((noinline)) bool took(const struct integer_thresholds *min, mp_ptr result,
                                           mp_srcptr a, mp_size_t a_limbs, mp_srcptr b,
                                           mp_size_t b_limbs) {
    struct product product = product_of(result, a, a_limbs, b, b_limbs);
    return !product_is_short(min, &product) && !product_overlaps(&product) &&
           accelerator_multiply(&product);
}

static inline bool may_be_long(mp_size_t limbs) {
    return limbs >= (mp_size_t)settings.min.shorter;
}

MILU_API mp_limb_t mpn_mul(mp_ptr result, mp_srcptr a, mp_size_t a_limbs, mp_srcptr b,
                           mp_size_t b_limbs) {
    const struct host_gmp *gmp = host_gmp_of(CALLER);
    if (may_be_long(b_limbs) && took(&settings.min, result, a, a_limbs, b, b_limbs))
        return result[a_limbs + b_limbs - 1];
    return gmp->mul(result, a, a_limbs, b, b_limbs);
}

MILU_API void mpn_mul_n(mp_ptr result, mp_srcptr a, mp_srcptr b, mp_size_t limbs) {
    const struct host_gmp *gmp = host_gmp_of(CALLER);
    if (!may_be_long(limbs) || !took(&settings.min, result, a, limbs, b, limbs))
        gmp->mul_n(result, a, b, limbs);
}

MILU_API void mpn_sqr(mp_ptr result, mp_srcptr a, mp_size_t limbs) {
    const struct host_gmp *gmp = host_gmp_of(CALLER);
    if (!may_be_long(limbs) || !took(&settings.min, result, a, limbs, a, limbs))
        gmp->sqr(result, a, limbs);
}

/* The lowest min(n, a_limbs + b_limbs) limbs of a b mod B^n - 1, where neither operand has more
 * than n. As in GMP, only a product of zero gives 0, and any other multiple of the modulus gives
 * B^n - 1.
 *
 * The tested versions size the scratch so that it holds the whole product, which is folded once. */
static bool took_wrapped(mp_ptr result, mp_size_t n, mp_srcptr a, mp_size_t a_limbs, mp_srcptr b,
                         mp_size_t b_limbs, mp_ptr scratch) {
    mp_size_t above = a_limbs + b_limbs - n;
    if (above <= 0)
        return took(&settings.min, result, a, a_limbs, b, b_limbs);
    if (!took(&settings.wrapped_min, scratch, a, a_limbs, b, b_limbs))
        return false;
    if (mpn_add(result, scratch, n, scratch + n, above))
        mpn_add_1(result, result, n, 1);
    return true;
}

MILU_API void __gmpn_mulmod_bnm1(mp_ptr result, mp_size_t n, mp_srcptr a, mp_size_t a_limbs,
                                 mp_srcptr b, mp_size_t b_limbs, mp_ptr scratch) {
    const struct host_gmp *gmp = host_gmp_of(CALLER);
    if (!gmp->is_tested || !may_be_long(b_limbs) ||
        !took_wrapped(result, n, a, a_limbs, b, b_limbs, scratch))
        gmp->mulmod_bnm1(result, n, a, a_limbs, b, b_limbs, scratch);
}

MILU_API void __gmpn_sqrmod_bnm1(mp_ptr result, mp_size_t n, mp_srcptr a, mp_size_t limbs,
                                 mp_ptr scratch) {
    const struct host_gmp *gmp = host_gmp_of(CALLER);
    if (!gmp->is_tested || !may_be_long(limbs) ||
        !took_wrapped(result, n, a, limbs, a, limbs, scratch))
        gmp->sqrmod_bnm1(result, n, a, limbs, scratch);
}
