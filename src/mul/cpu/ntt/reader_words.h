/* The reader of kernel_split.h as one unaligned little-endian load for each lane. */
#ifndef MILU_MUL_CPU_NTT_READER_WORDS_H
#define MILU_MUL_CPU_NTT_READER_WORDS_H

#include <string.h>

struct reader {
    uint64_t byte[VEC_LANES], shift[VEC_LANES];
};

static struct reader reader_of(unsigned first, unsigned step) {
    struct reader reader;
    for (unsigned lane = 0; lane < VEC_LANES; lane++) {
        reader.byte[lane] = (first + lane * step) / 8;
        reader.shift[lane] = (first + lane * step) % 8;
    }
    return reader;
}

VEC_INLINE ivec reader_load(const struct reader *reader, const char *bytes) {
    ivec words = ivec_broadcast(0);
#pragma GCC unroll 4
    for (unsigned lane = 0; lane < VEC_LANES; lane++) {
        uint64_t word;
        memcpy(&word, bytes + reader->byte[lane], sizeof word);
        words[lane] = word;
    }
    return ivec_shift_right_each(words, ivec_load(reader->shift));
}

#endif
