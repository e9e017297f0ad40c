/* milu_sqrtrem. */

#include "api/integer/arguments.h"
#include "arith/integer.h"
#include "base/gmp_guarded.h"

/* a has no leading zeros. */
struct radical {
    uint64_t *root, *remainder;
    const uint64_t *a;
    uint64_t a_limbs;
};

/* Whether remainder <= 2 root, where the root has n limbs and the remainder one more. */
static bool is_at_most_twice(const uint64_t *remainder, const uint64_t *root, uint64_t n) {
    for (uint64_t i = n + 1; i-- > 0;) {
        uint64_t twice = (i < n ? root[i] << 1 : 0) | (i > 0 ? root[i - 1] >> 63 : 0);
        if (remainder[i] != twice)
            return remainder[i] < twice;
    }
    return true;
}

static bool take_root(struct engine *engine, const struct integer_cache *cache, const void *self) {
    const struct radical *in = self;
    uint64_t m = in->a_limbs, n = ceil_div(m, 2);
    integer_root(engine, in->root, in->remainder, in->a, m);
    if (!engine_live(engine))
        return false;
    limbs_zero_from(in->remainder, n + 1, m);
    enum { A, ROOT, REMAINDER, SPANS };
    struct limb_span spans[] = {{in->a, m}, {in->root, n}, {in->remainder, n + 1}};
    uint64_t of[SPANS];
    operation_residues(cache, of, spans, SPANS);
    return of[A] == residue54_add(residue54_multiply(of[ROOT], of[ROOT]), of[REMAINDER]) &&
           is_at_most_twice(in->remainder, in->root, n);
}

static milu_status take_root_on_engine(milu_context *handle, const void *arguments) {
    const struct radical *in = arguments;
    uint64_t result_limbs = in->a_limbs + ceil_div(in->a_limbs, 2);
    return operation_run_on_device(
        &handle->integers, &(struct operation){"the square root", in->a_limbs + INTEGER_SLACK,
                                               result_limbs * sizeof(uint64_t), take_root, in});
}

static inline milu_status take_root_by_gmp(milu_context *handle, const void *arguments) {
    (void)handle;
    const struct radical *in = arguments;
    if (in->a_limbs > 0) {
        uint64_t used =
            (uint64_t)mpn_sqrtrem(in->root, in->remainder, in->a, gmp_length(in->a_limbs));
        limbs_zero_from(in->remainder, used, in->a_limbs);
    }
    return MILU_OK;
}

milu_status milu_sqrtrem(milu_context *handle, uint64_t *root, uint64_t *remainder,
                         const uint64_t *a, size_t a_limbs) {
    uint64_t root_limbs = ceil_div(a_limbs, 2);
    TRY(require_array(handle, a, a_limbs, "the radicand"));
    TRY(require_array(handle, root, root_limbs, "the root"));
    TRY(require_array(handle, remainder, a_limbs, "the remainder"));
    TRY(require_apart(handle,
                      limbs_overlap(root, root_limbs, a, a_limbs) ||
                          limbs_overlap(root, root_limbs, remainder, a_limbs) ||
                          limbs_overlap(remainder, a_limbs, a, a_limbs),
                      "a result"));
    uint64_t m = limbs_used(a, a_limbs);
    limbs_zero_from(root, ceil_div(m, 2), root_limbs);
    limbs_zero_from(remainder, m, a_limbs);

    struct radical in = {root, remainder, a, m};
    if (m < handle->integers.min.root)
        return call_gmp(handle, m, take_root_by_gmp, &in);
    return call_unless_cancelled(handle, take_root_on_engine, &in);
}
