/* milu_to_text and milu_text_size. */

#include "api/integer/text.h"
#include "arith/integer.h"
#include "base/gmp_guarded.h"
#include "base/linear.h"

/* a has no leading zeros. */
struct writing {
    char *text;
    size_t *length;
    const uint64_t *a;
    uint64_t a_limbs;
    unsigned base;
    uint64_t digits; /* that a has, or in decimal perhaps one more */
};

/* The constant is 2^64 log10(2), rounded up. */
static uint64_t digits_for_bits(uint64_t bits, unsigned base) {
    return base == 16 ? word_max(ceil_div(bits, 4), 1)
                      : (uint64_t)((uint128)bits * UINT64_C(0x4d104d427de7fbcd) >> 64) + 1;
}

/* GMP asks for a byte to spare. */
size_t milu_text_size(size_t limbs, int base) {
    return limbs > LIMBS_MAX ? SIZE_MAX : digits_for_bits(64 * limbs, (unsigned)base) + 2;
}

static bool text_matches(const struct integer_cache *cache, const struct writing *out) {
    uint64_t residue = residue54_of_text(cache->context, out->text, *out->length, out->base);
    out->text[*out->length] = '\0';
    return has_residue(cache, (struct limb_span){out->a, out->a_limbs}, residue);
}

struct decimal_sink {
    const struct context *context;
    char *end;
    uint64_t left;
    bool started;
};

static milu_status put_decimal(void *self, char *digits, uint64_t count) {
    struct decimal_sink *sink = self;
    count = word_min(count, sink->left);
    uint64_t skipped = !sink->started && digits[0] == '0';
    linear_copy(sink->context, sink->end, digits + skipped, count - skipped,
                sink->context->threads);
    *sink =
        (struct decimal_sink){sink->context, sink->end + count - skipped, sink->left - count, true};
    return MILU_OK;
}

static bool write_decimal(struct engine *engine, const struct integer_cache *cache,
                          const void *self) {
    const struct writing *out = self;
    struct decimal_sink sink = {cache->context, out->text, out->digits, false};
    integer_to_decimal(engine, (struct digit_stream){put_decimal, &sink}, out->digits, out->a,
                       out->a_limbs);
    engine_wait(engine);
    *out->length = (size_t)(sink.end - out->text);
    return engine_live(engine) && text_matches(cache, out);
}

static bool write_hex(const struct integer_cache *cache, const void *self) {
    const struct writing *out = self;
    uint64_t whole = out->a_limbs - 1, leading = out->digits - 16 * whole;
    char top[16];
    words_to_hex(cache->context, top, out->a + whole, 1);
    memcpy(out->text, top + sizeof top - leading, leading);
    words_to_hex(cache->context, out->text + leading, out->a, whole);
    *out->length = out->digits;
    return text_matches(cache, out);
}

static milu_status write_checked(milu_context *handle, const void *arguments) {
    const struct writing *out = arguments;
    if (out->base == 16)
        return convert_hex(&handle->integers, write_hex, out);
    return operation_run_on_device(
        &handle->integers, &(struct operation){"the conversion", 2 * out->a_limbs + INTEGER_SLACK,
                                               out->digits, write_decimal, out});
}

static inline milu_status write_by_gmp(milu_context *handle, const void *arguments) {
    (void)handle;
    const struct writing *out = arguments;
    const mpz_t a = MPZ_ROINIT_N((uint64_t *)out->a, (int)out->a_limbs);
    mpz_get_str(out->text, (int)out->base, a);
    *out->length = out->digits - (out->text[out->digits - 1] == '\0');
    return MILU_OK;
}

static inline milu_status write_text(milu_context *handle, struct writing *out, size_t size) {
    TRY(require_base(handle, (int)out->base));
    TRY(require_array(handle, out->a, out->a_limbs, "the number"));
    uint64_t m = out->a_limbs = limbs_used(out->a, out->a_limbs);
    uint64_t bits = m ? 64 * m - (unsigned)__builtin_clzll(out->a[m - 1]) : 0;
    out->digits = digits_for_bits(bits, out->base);
    if (size < out->digits + 2)
        return handle_check_buffer(handle, out->text, size, out->digits + 1);
    const struct integer_thresholds *min = &handle->integers.min;
    if (m < (out->base == 16 ? min->hex : min->to_decimal))
        return call_gmp(handle, m, write_by_gmp, out);
    return call_unless_cancelled(handle, write_checked, out);
}

milu_status milu_to_text(milu_context *handle, char *text, size_t size, size_t *length,
                         const uint64_t *a, size_t a_limbs, int base) {
    if (length)
        *length = 0;
    TRY(handle_require(handle, text != NULL, "the buffer"));
    TRY(require_apart(handle, bytes_overlap(text, size, a, a_limbs * sizeof *a), "the text"));
    size_t written = 0;
    milu_status status =
        write_text(handle, &(struct writing){text, &written, a, a_limbs, (unsigned)base, 0}, size);
    if (status != MILU_OK && size > 0)
        text[0] = '\0';
    if (status == MILU_OK && length)
        *length = written;
    return status;
}
