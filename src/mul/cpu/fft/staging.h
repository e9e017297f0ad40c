/* A few blocks of every stretch, on their way from the carries to the output. There the stretches
 * may be a multiple of 4 KiB apart, so that short stores to all of them in turn would evict each
 * other from the cache. The output also has no room for a store that is longer than its block. */
#ifndef MILU_MUL_CPU_FFT_STAGING_H
#define MILU_MUL_CPU_FFT_STAGING_H

#include <string.h>

#include "mul/cpu/fft/butterfly.h"

enum { STAGING_BLOCKS = 16, STAGING_PITCH = 448 /* bytes from stretch to stretch */ };

_Static_assert(STAGING_PITCH >= STAGING_BLOCKS * FFT_BITS_MAX + 8, "for ivec_store_triples");

struct staging {
    _Alignas(64) unsigned char bytes[2 * VEC_LANES * STAGING_PITCH];
    uint64_t offset, blocks; /* the byte of a stretch that comes first, and the blocks from there */
};

/* A vector's bytes or more. For so few, memcpy's call would cost more than its work. */
VEC_INLINE void bytes_copy(unsigned char *to, const unsigned char *from, uint64_t count) {
    uint64_t last = count - sizeof(ivec);
    for (uint64_t i = 0; i < last; i += sizeof(ivec))
        *(ivec_unaligned *)(to + i) = *(const ivec_unaligned *)(from + i);
    *(ivec_unaligned *)(to + last) = *(const ivec_unaligned *)(from + last);
}

static __attribute__((noinline)) void
staging_flush(struct staging *staging, struct fft_output output, const struct fft_plan *plan) {
    const uint64_t count = staging->blocks * plan->bits, stretch = fft_stretch_bytes(plan);
    const uint64_t ahead =
        plan->prefetch_panels ? LINES_AHEAD * fft_line_blocks(plan) * plan->bits : 0;
    uint64_t at = staging->offset;
    for (uint64_t i = 0; i < 2 * VEC_LANES && at < output.last; i++, at += stretch) {
        const unsigned char *from = staging->bytes + i * STAGING_PITCH;
        uint64_t room = output_room(&output, at);
        unsigned char *to = output_address(&output, at);
        if (ahead && ahead + count <= room)
            bytes_prefetch(to + ahead, count);
        if (count >= sizeof(ivec) && count <= room) {
            bytes_copy(to, from, count);
            continue;
        }
        memcpy(to, from, word_min(count, room));
        if (count > room && at < output.first)
            memcpy(output.window, from + room, word_min(count - room, output.last - output.first));
    }
    staging->offset += count;
    staging->blocks = 0;
}

#endif
