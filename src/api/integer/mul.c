/* milu_mul. */

#include "api/integer/arguments.h"
#include "api/integer/product.h"
#include "base/gmp_guarded.h"

static inline milu_status multiply_by_gmp(milu_context *handle, const void *arguments) {
    (void)handle;
    const struct product *in = arguments;
    if (in->b_limbs == 0)
        limbs_zero_from(in->result, 0, in->a_limbs);
    else if (product_is_square(in))
        mpn_sqr(in->result, in->a, gmp_length(in->a_limbs));
    else
        mpn_mul(in->result, in->a, gmp_length(in->a_limbs), in->b, gmp_length(in->b_limbs));
    return MILU_OK;
}

/* GMP needs no workspace while one operand is short. */
static milu_status multiply_on_engine(milu_context *handle, const void *arguments) {
    const struct product *in = arguments;
    struct operation operation = product_operation(in);
    milu_status status = operation_run_on_device(&handle->integers, &operation);
    bool suits_gmp = in->b_limbs < handle->integers.min.product && in->a_limbs <= GMP_LIMBS_MAX &&
                     handle->context.device.kind <= DEVICE_CPU;
    return status == MILU_NO_MEMORY && suits_gmp ? multiply_by_gmp(handle, in) : status;
}

milu_status milu_mul(milu_context *handle, uint64_t *product, const uint64_t *a, size_t a_limbs,
                     const uint64_t *b, size_t b_limbs) {
    struct product in = a_limbs >= b_limbs ? (struct product){product, a, b, a_limbs, b_limbs}
                                           : (struct product){product, b, a, b_limbs, a_limbs};
    bool is_zero = in.b_limbs == 0;
    TRY(require_array(handle, is_zero ? product : in.a, in.a_limbs,
                      is_zero ? "the product" : "an operand"));
    if (is_zero)
        return call_gmp(handle, 0, multiply_by_gmp, &in);
    TRY(handle_require(handle, in.b != NULL, "an operand"));
    TRY(handle_require(handle, product != NULL, "the product"));
    TRY(require_apart(handle, product_overlaps(&in), "the product"));
    if (product_is_short(&handle->integers.min, &in) && in.a_limbs <= GMP_LIMBS_MAX &&
        handle->context.device.kind <= DEVICE_CPU)
        return call_gmp(handle, in.b_limbs, multiply_by_gmp, &in);
    return call_unless_cancelled(handle, multiply_on_engine, &in);
}
