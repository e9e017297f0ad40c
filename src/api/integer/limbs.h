/* A caller's arrays of limbs. */
#ifndef MILU_API_INTEGER_LIMBS_H
#define MILU_API_INTEGER_LIMBS_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

static inline bool bytes_overlap(const void *x, uint64_t x_bytes, const void *y, uint64_t y_bytes) {
    return (uintptr_t)x + x_bytes - 1 - (uintptr_t)y < x_bytes + y_bytes - 1 && x_bytes && y_bytes;
}

static inline bool limbs_overlap(const uint64_t *x, uint64_t x_limbs, const uint64_t *y,
                                 uint64_t y_limbs) {
    return bytes_overlap(x, x_limbs * sizeof *x, y, y_limbs * sizeof *y);
}

/* Without the leading zeros. */
static inline uint64_t limbs_used(const uint64_t *limbs, uint64_t count) {
    while (count > 0 && limbs[count - 1] == 0)
        count--;
    return count;
}

static inline void limbs_zero_from(uint64_t *limbs, uint64_t first, uint64_t count) {
    if (first + 1 == count)
        limbs[first] = 0;
    else if (first < count)
        memset(limbs + first, 0, (count - first) * sizeof *limbs);
}

#endif
