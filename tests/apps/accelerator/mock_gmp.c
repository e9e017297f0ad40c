/* A second GMP, as a wheel would bundle it: of an unknown version, and with products that are only
 * its mark. `probe` calls them as GMP calls itself, and spells out whose they were. */
#include "apps/accelerator/host_gmp.h"

const char *const gmp_version = "9.9.9";

static __attribute__((noinline)) void mark(mp_ptr result) {
    result[0] = MARK;
}

mp_limb_t mpn_mul(mp_ptr result, mp_srcptr a, mp_size_t a_limbs, mp_srcptr b, mp_size_t b_limbs) {
    (void)a, (void)a_limbs, (void)b, (void)b_limbs;
    mark(result);
    return 0;
}

void __gmpn_sqrmod_bnm1(mp_ptr result, mp_size_t n, mp_srcptr a, mp_size_t a_limbs,
                        mp_ptr scratch) {
    (void)n, (void)a, (void)a_limbs;
    mark(scratch);
    mark(result);
}

void probe(char marks[2]);

void probe(char marks[2]) {
    enum { LIMBS = 1000 };
    static mp_limb_t a[LIMBS], result[LIMBS], scratch[2 * LIMBS + 3];
    mpn_mul(result, a, 2, a, 1);
    marks[0] = (char)result[0];
    __gmpn_sqrmod_bnm1(result, LIMBS, a, LIMBS, scratch);
    marks[1] = (char)result[0];
}
