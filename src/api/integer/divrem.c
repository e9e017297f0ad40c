/* milu_divrem. */

#include "api/integer/arguments.h"
#include "arith/integer.h"
#include "base/gmp_guarded.h"

/* The operands have no leading zeros. */
struct division {
    uint64_t *quotient, *remainder;
    const uint64_t *a, *d;
    uint64_t a_limbs, d_limbs;
};

static bool is_less(const uint64_t *x, const uint64_t *y, uint64_t limbs) {
    while (limbs > 1 && x[limbs - 1] == y[limbs - 1])
        limbs--;
    return x[limbs - 1] < y[limbs - 1];
}

/* a = quotient d + remainder by residues, and the remainder is below d. */
static bool divide(struct engine *engine, const struct integer_cache *cache, const void *self) {
    const struct division *in = self;
    uint64_t m = in->a_limbs, n = in->d_limbs;
    integer_divide(engine, in->quotient, in->remainder, in->a, m, in->d, n);
    if (!engine_live(engine))
        return false;
    enum { A, D, QUOTIENT, REMAINDER, SPANS };
    struct limb_span spans[] = {
        {in->a, m}, {in->d, n}, {in->quotient, m - n + 1}, {in->remainder, n}};
    uint64_t of[SPANS];
    operation_residues(cache, of, spans, SPANS);
    return of[A] == residue54_add(residue54_multiply(of[QUOTIENT], of[D]), of[REMAINDER]) &&
           is_less(in->remainder, in->d, n);
}

static struct operation division_operation(const struct division *in) {
    return (struct operation){"the division", in->a_limbs + INTEGER_SLACK,
                              (in->a_limbs + 1) * sizeof(uint64_t), divide, in};
}

static milu_status divide_on_engine(milu_context *handle, const void *arguments) {
    struct operation operation = division_operation(arguments);
    return operation_run_on_device(&handle->integers, &operation);
}

/* For a dividend that is longer than GMP can count. An engine needs a divisor of two limbs. */
static milu_status divide_by_word(milu_context *handle, const void *arguments) {
    (void)handle;
    const struct division *in = arguments;
    uint64_t rest = 0;
    for (uint64_t i = in->a_limbs; i-- > 0;) {
        in->quotient[i] = (uint64_t)(((uint128)rest << 64 | in->a[i]) / in->d[0]);
        rest = in->a[i] - in->quotient[i] * in->d[0];
    }
    in->remainder[0] = rest;
    return MILU_OK;
}

static inline milu_status divide_by_gmp(milu_context *handle, const void *arguments) {
    const struct division *in = arguments;
    if (in->a_limbs < in->d_limbs) {
        for (uint64_t i = 0; i < in->a_limbs; i++)
            in->remainder[i] = in->a[i];
        limbs_zero_from(in->remainder, in->a_limbs, in->d_limbs);
        return MILU_OK;
    }
    /* GMP may copy both operands, and would abort if it had no memory for that. */
    if (in->a_limbs > GMP_LIMBS_MAX && in->d_limbs > 1) {
        struct operation operation = division_operation(in);
        TRY(operation_require_memory(&handle->integers, &operation,
                                     (in->a_limbs + in->d_limbs) * sizeof(uint64_t)));
    }
    mpn_tdiv_qr(in->quotient, in->remainder, 0, in->a, gmp_length(in->a_limbs), in->d,
                gmp_length(in->d_limbs));
    return MILU_OK;
}

milu_status milu_divrem(milu_context *handle, uint64_t *quotient, size_t quotient_limbs,
                        uint64_t *remainder, const uint64_t *a, size_t a_limbs, const uint64_t *d,
                        size_t d_limbs) {
    TRY(require_array(handle, a, a_limbs, "the dividend"));
    TRY(require_array(handle, d, d_limbs, "the divisor"));
    TRY(require_array(handle, quotient, quotient_limbs, "the quotient"));
    TRY(require_array(handle, remainder, d_limbs, "the remainder"));
    TRY(require_apart(handle,
                      limbs_overlap(quotient, quotient_limbs, a, a_limbs) ||
                          limbs_overlap(quotient, quotient_limbs, d, d_limbs) ||
                          limbs_overlap(quotient, quotient_limbs, remainder, d_limbs) ||
                          limbs_overlap(remainder, d_limbs, a, a_limbs) ||
                          limbs_overlap(remainder, d_limbs, d, d_limbs),
                      "a result"));
    uint64_t m = limbs_used(a, a_limbs), n = limbs_used(d, d_limbs);
    uint64_t k = sub_saturating(m + 1, n);
    if (n == 0)
        return context_fail(&handle->context, MILU_INVALID, "division by zero");
    if (quotient_limbs < k)
        return context_fail(&handle->context, MILU_INVALID,
                            "the quotient has %zu limbs; give it at least %" PRIu64, quotient_limbs,
                            k);
    limbs_zero_from(quotient, k, quotient_limbs);
    limbs_zero_from(remainder, n, d_limbs);

    struct division in = {quotient, remainder, a, d, m, n};
    if (m > gmp_length_max && m >= n)
        return call_unless_cancelled(handle, n == 1 ? divide_by_word : divide_on_engine, &in);
    const struct integer_thresholds *min = &handle->integers.min;
    if (word_min(k, n) < min->divide_shorter || (uint128)k * n < min->divide * min->divide)
        return call_gmp(handle, m, divide_by_gmp, &in);
    return call_unless_cancelled(handle, divide_on_engine, &in);
}
