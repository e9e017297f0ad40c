/* What stands before the digits in every format: the integer part and the point. */
#ifndef MILU_DIGITFILE_INTEGER_PART_H
#define MILU_DIGITFILE_INTEGER_PART_H

#include <inttypes.h>
#include <stdio.h>

enum { INTEGER_TEXT_MAX = 21 }; /* the longest uint64_t, and the point */

struct integer_text {
    char text[INTEGER_TEXT_MAX + 1];
    size_t length;
};

/* "3." for 3. For 1000 it is "1000." in base 10, and "3e8." in base 16. */
static inline struct integer_text integer_text(uint64_t integer_part, unsigned base) {
    struct integer_text result;
    result.length = (size_t)snprintf(result.text, sizeof result.text,
                                     base == 16 ? "%" PRIx64 "." : "%" PRIu64 ".", integer_part);
    return result;
}

#endif
