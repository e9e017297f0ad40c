/* Cuts a number into coefficients and reduces them. Eight coefficients of b bits fill b bytes, so
 * every group of eight is read alike. A coefficient is read as two or three fields of up to 48
 * bits, and f0 + f1 * 2^48 + f2 * 2^96 comes to less than (0.41 + 2 * 0.54)p.
 *
 * The including file defines a `struct reader`: reader_load gives, for the lane l of a reader made
 * by reader_of(first, step), at least 48 bits from bit first + l * step of the bytes. */
#ifndef MILU_MUL_CPU_NTT_KERNEL_SPLIT_H
#define MILU_MUL_CPU_NTT_KERNEL_SPLIT_H

#include <string.h>

enum {
    SPLIT_GROUP = 8,
    SPLIT_OVERREAD = 128, /* bytes that readers may touch past a run */
    SPLIT_ROWS_AHEAD = 8
};

struct splitter {
    struct reader reader[SPLIT_GROUP / VEC_LANES];
    struct modulus modulus;
    vec weight[2];
    ivec top_mask;
    unsigned bits, fields, width;
};

static struct splitter splitter_of(const struct ntt_layout *layout, uint64_t p) {
    struct splitter splitter = {.modulus = modulus_of((double)p),
                                .bits = layout->bits,
                                .fields = layout_fields(layout->primes),
                                .width = layout->width};
    for (unsigned i = 0; i < SPLIT_GROUP / VEC_LANES; i++)
        splitter.reader[i] = reader_of(i * VEC_LANES * layout->bits, layout->bits);
    splitter.weight[0] = vec_broadcast((double)(UINT64_C(1) << FIELD_BITS));
    splitter.weight[1] = twiddle_multiply(splitter.weight[0], splitter.weight[0], splitter.modulus);
    splitter.top_mask =
        ivec_broadcast((UINT64_C(1) << (layout->bits - (splitter.fields - 1) * FIELD_BITS)) - 1);
    return splitter;
}

VEC_INLINE void split_fields(vec *to, const struct splitter *splitter, const char *bytes,
                             unsigned fields) {
    ivec mask = ivec_broadcast((UINT64_C(1) << FIELD_BITS) - 1);
    for (unsigned left = splitter->width; left; left -= SPLIT_GROUP, bytes += splitter->bits) {
#pragma GCC unroll 4
        for (unsigned i = 0; i < SPLIT_GROUP / VEC_LANES; i++) {
            const struct reader *reader = &splitter->reader[i];
            vec sum = vec_from_natural(ivec_and(reader_load(reader, bytes), mask));
#pragma GCC unroll 2
            for (uint64_t f = 1; f < fields; f++) {
                ivec field = ivec_and(reader_load(reader, bytes + f * FIELD_BITS / 8),
                                      f + 1 < fields ? mask : splitter->top_mask);
                sum = vec_add(sum, mod_multiply(vec_from_natural(field), splitter->weight[f - 1],
                                                splitter->modulus));
            }
            *to++ = sum;
        }
    }
}

/* One row of a panel, from byte `start` of the number. */
VEC_INLINE void split_run(vec *to, const struct splitter *splitter, struct ntt_number number,
                          uint64_t start) {
    char padded[PANEL_WIDTH_MAX / SPLIT_GROUP * COEFFICIENT_BITS_MAX + SPLIT_OVERREAD];
    uint64_t end = start + (uint64_t)splitter->width / SPLIT_GROUP * splitter->bits;
    uint64_t low = 8 * number.shift;
    uint64_t high = low + 8 * number.count;
    const char *bytes = padded;
    if (end <= low || start >= high) {
        memset(to, 0, splitter->width * sizeof(double));
        return;
    }
    if (start >= low && end + SPLIT_OVERREAD <= high) {
        bytes = (const char *)number.limbs + (start - low);
    } else {
        uint64_t from = word_max(start, low);
        memset(padded, 0, sizeof padded);
        memcpy(padded + (from - start), (const char *)number.limbs + (from - low),
               word_min(end, high) - from);
    }
    if (splitter->fields == 2)
        split_fields(to, splitter, bytes, 2);
    else
        split_fields(to, splitter, bytes, 3);
}

/* The first `rows` rows of the panel that starts at `column`. */
static void split_panel(vec *panel, const struct ntt_transform *transform, struct ntt_number number,
                        uint64_t column, uint64_t rows) {
    const struct ntt_layout *layout = transform->layout;
    struct splitter splitter = splitter_of(layout, transform->prime->value);
    uint64_t row_bytes = layout->columns / SPLIT_GROUP * layout->bits;
    uint64_t run_bytes = (uint64_t)layout->width / SPLIT_GROUP * layout->bits;
    uint64_t start = column / SPLIT_GROUP * layout->bits;
    for (uint64_t row = 0; row < rows; row++, start += row_bytes) {
        uint64_t ahead = sub_saturating(start + SPLIT_ROWS_AHEAD * row_bytes, 8 * number.shift);
        uint64_t end = word_min(ahead + run_bytes + 64, 8 * number.count);
        for (; ahead < end; ahead += 64)
            __builtin_prefetch((const char *)number.limbs + ahead);
        split_run(panel + row * (layout->width / VEC_LANES), &splitter, number, start);
    }
}

#endif
