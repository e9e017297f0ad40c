/* milu_from_text and milu_text_limbs. */
#include <stdio.h>

#include "api/integer/text.h"
#include "arith/integer.h"
#include "base/gmp_guarded.h"

/* The text has no leading zeros. */
struct reading {
    uint64_t *a;
    uint64_t a_limbs; /* one for each word of digits */
    const char *text;
    uint64_t length;
    uint64_t zeros; /* that came before it */
    unsigned base;
    uint64_t residue;
};

size_t milu_text_limbs(size_t length, int base) {
    return words_for_digits(length, (unsigned)base);
}

static bool is_digit(const char *byte, unsigned base) {
    uint64_t stray = 0;
    word_of_digits(byte, 1, base, &stray);
    return stray == 0;
}

static milu_status refuse_text(milu_context *handle, const struct reading *in) {
    uint64_t at = 0;
    while (at + 1 < in->length && is_digit(in->text + at, in->base))
        at++;
    unsigned char byte = (unsigned char)in->text[at];
    char name[16];
    snprintf(name, sizeof name, byte >= ' ' && byte <= '~' ? "'%c'" : "byte 0x%02x", byte);
    return context_fail(&handle->context, MILU_INVALID,
                        "character %s of the text is %s, which is no digit of base %u",
                        count_grouped(in->zeros + at + 1).text, name, in->base);
}

static bool read_hex(const struct integer_cache *cache, const void *self) {
    const struct reading *in = self;
    words_from_text(cache->context, in->a, in->text, in->length, 16);
    return has_residue(cache, (struct limb_span){in->a, in->a_limbs}, in->residue);
}

static bool read_decimal(struct engine *engine, const struct integer_cache *cache,
                         const void *self) {
    const struct reading *in = self;
    if (engine_live(engine))
        words_from_text(cache->context, in->a, in->text, in->length, 10);
    integer_from_decimal(engine, in->a, in->a_limbs);
    return engine_live(engine) &&
           has_residue(cache, (struct limb_span){in->a, in->a_limbs}, in->residue);
}

static milu_status read_checked(milu_context *handle, const void *arguments) {
    struct reading in = *(const struct reading *)arguments;
    in.residue = residue54_of_text(&handle->context, in.text, in.length, in.base);
    if (in.residue == RESIDUE54_UNKNOWN)
        return refuse_text(handle, &in);
    if (in.base == 16)
        return convert_hex(&handle->integers, read_hex, &in);
    return operation_run_on_device(
        &handle->integers, &(struct operation){"the conversion", 2 * in.a_limbs + INTEGER_SLACK,
                                               in.a_limbs * sizeof *in.a, read_decimal, &in});
}

/* GMP takes the values of the digits, and wants a limb to spare. Both are on the stack, as its own
 * temporaries are. */
static milu_status read_by_gmp(milu_context *handle, const void *arguments) {
    const struct reading in = *(const struct reading *)arguments;
    uint64_t groups = in.length / 8, odd = in.length % 8, stray = 0;
    uint64_t *limbs = __builtin_alloca((in.a_limbs + 1 + groups + 1) * sizeof *limbs);
    uint64_t *values = limbs + in.a_limbs + 1;
    values[0] = eight_values(eight_lower_case(few_bytes(in.text, odd)), in.base, &stray);
    for (uint64_t i = 0; i < groups; i++)
        values[1 + i] =
            eight_values(eight_lower_case(eight_bytes(in.text + odd + 8 * i)), in.base, &stray);
    if (stray)
        return refuse_text(handle, &in);
    const unsigned char *first = (unsigned char *)values + 8 - odd;
    uint64_t used = in.length ? (uint64_t)mpn_set_str(limbs, first, in.length, (int)in.base) : 0;
    for (uint64_t i = 0; i < in.a_limbs; i++)
        in.a[i] = i < used ? limbs[i] : 0;
    return MILU_OK;
}

milu_status milu_from_text(milu_context *handle, uint64_t *a, size_t a_limbs, const char *text,
                           size_t length, int base) {
    TRY(require_base(handle, base));
    TRY(require_array(handle, a, a_limbs, "the number"));
    if (length == 0)
        return context_fail(&handle->context, MILU_INVALID, "the text is empty; give it a digit");
    TRY(handle_require(handle, text != NULL, "the text"));
    TRY(require_apart(handle, bytes_overlap(a, a_limbs * sizeof *a, text, length), "the number"));
    uint64_t zeros = 0;
    while (zeros < length && text[zeros] == '0')
        zeros++;
    uint64_t words = words_for_digits(length - zeros, (unsigned)base);
    if (a_limbs < words)
        return context_fail(&handle->context, MILU_INVALID,
                            "the number has %zu limbs; give it at least %" PRIu64, a_limbs, words);
    limbs_zero_from(a, words, a_limbs);

    struct reading in = {a, words, text + zeros, length - zeros, zeros, (unsigned)base, 0};
    const struct integer_thresholds *min = &handle->integers.min;
    if (words < (base == 16 ? min->hex : min->from_decimal))
        return call_gmp(handle, words, read_by_gmp, &in);
    return call_unless_cancelled(handle, read_checked, &in);
}
