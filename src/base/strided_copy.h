/* A copy of some runs of bytes that lie evenly apart, which a card takes as one call. */
#ifndef MILU_BASE_STRIDED_COPY_H
#define MILU_BASE_STRIDED_COPY_H

#include <stdint.h>

struct strided_copy {
    void *to;
    const void *from;
    uint64_t bytes, runs;
    uint64_t to_pitch, from_pitch; /* from the start of one run to that of the next */
};

static inline struct strided_copy strided_copy_of(void *to, const void *from, uint64_t bytes) {
    return (struct strided_copy){to, from, bytes, 1, bytes, bytes};
}

/* One of its runs. */
static inline struct strided_copy strided_copy_run(struct strided_copy copy, uint64_t run) {
    return strided_copy_of((char *)copy.to + run * copy.to_pitch,
                           (const char *)copy.from + run * copy.from_pitch, copy.bytes);
}

#endif
