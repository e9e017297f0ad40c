/* milu_mul: checks the arguments and picks the device. Small products reach GMP in a few
 * comparisons. */
#include <gmp.h>
#include <string.h>

#include "api/call.h"

/* No address space holds more, so sizes in bytes cannot overflow. */
#define LIMBS_MAX (UINT64_C(1) << 44)

/* With an operand this short, GMP takes hardly any stack. */
enum { STACKLESS_LIMBS = 32 };

struct mul_call {
    uint64_t *product;
    struct mul_operands in;
};

static bool overlaps(const uint64_t *product, uint64_t product_limbs, const uint64_t *operand,
                     uint64_t limbs) {
    return (uintptr_t)operand < (uintptr_t)product + product_limbs * sizeof *product &&
           (uintptr_t)product < (uintptr_t)operand + limbs * sizeof *operand;
}

static bool suits_gmp(const struct mul_cache *cache, struct mul_operands in) {
    return in.b_limbs < (mul_is_square(in) ? cache->square_min : cache->transform_min) &&
           in.a_limbs <= MUL_GMP_MAX;
}

static inline milu_status multiply_by_gmp(uint64_t *product, struct mul_operands in) {
    if (mul_is_square(in))
        mpn_sqr(product, in.a, (mp_size_t)in.a_limbs);
    else
        mpn_mul(product, in.a, (mp_size_t)in.a_limbs, in.b, (mp_size_t)in.b_limbs);
    return MILU_OK;
}

static milu_status multiply(milu_context *handle, const void *arguments) {
    const struct mul_call *call = arguments;
    uint64_t *product = call->product;
    struct mul_operands in = call->in;
    struct context *context = &handle->context;
    uint64_t limbs = in.a_limbs + in.b_limbs;
    TRY(context_poll(context));
    if (in.a_limbs > LIMBS_MAX)
        return context_fail(context, MILU_INVALID, "an operand has %s limbs; the most is %s",
                            count_grouped(in.a_limbs).text, count_grouped(LIMBS_MAX).text);
    if (!product)
        return handle_require(handle, limbs == 0, "the product");
    if (in.b_limbs == 0) {
        memset(product, 0, limbs * sizeof *product);
        return MILU_OK;
    }
    TRY(handle_require(handle, in.a && in.b, "an operand"));
    if (overlaps(product, limbs, in.a, in.a_limbs) || overlaps(product, limbs, in.b, in.b_limbs))
        return context_fail(context, MILU_INVALID,
                            "the product overlaps an operand; give it limbs of its own");
    if (context->device.kind == DEVICE_OPENCL)
        return context_fail(context, MILU_DEVICE,
                            "OpenCL does not multiply; set the device to cpu or gpu");
    if (context->device.kind == DEVICE_GPU) {
        struct mul_card card;
        TRY(mul_card_find(&card, &handle->mul, limbs));
        return mul_on_engine(&handle->mul, product, in, &card);
    }
    return suits_gmp(&handle->mul, in) ? multiply_by_gmp(product, in)
                                       : mul_on_engine(&handle->mul, product, in, NULL);
}

milu_status milu_mul(milu_context *handle, uint64_t *product, const uint64_t *a, size_t a_limbs,
                     const uint64_t *b, size_t b_limbs) {
    struct mul_operands in = a_limbs >= b_limbs ? (struct mul_operands){a, b, a_limbs, b_limbs}
                                                : (struct mul_operands){b, a, b_limbs, a_limbs};
    uint64_t limbs = a_limbs + b_limbs;
    bool direct = in.b_limbs > 0 && in.b_limbs < handle->mul.transform_min &&
                  in.a_limbs <= MUL_GMP_MAX && handle->context.device.kind <= DEVICE_CPU &&
                  product && a && b && !overlaps(product, limbs, a, a_limbs) &&
                  !overlaps(product, limbs, b, b_limbs) && !context_cancelled(&handle->context) &&
                  (in.b_limbs <= STACKLESS_LIMBS || stack_is_large_enough());
    if (!direct)
        return call_library(handle, multiply, &(struct mul_call){product, in});
    return multiply_by_gmp(product, in);
}
