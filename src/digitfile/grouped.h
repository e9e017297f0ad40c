/* Writes digits as y-cruncher and PiFast show them: the integer part and the point on a line of
 * their own, then lines such as
 *
 *     1415926535 8979323846 2643383279 5028841971 6939937510  :  50
 */
#ifndef MILU_DIGITFILE_GROUPED_H
#define MILU_DIGITFILE_GROUPED_H

#include "base/output.h"

enum { GROUPED_LINE_DIGITS = 50 };

struct grouped_writer {
    struct context *context;
    struct output *output;
    unsigned base;
    uint64_t integer_part, total;
    uint64_t count, hash; /* of the digits written so far; the hash includes the integer part */
    char pending[GROUPED_LINE_DIGITS]; /* the digits of a line that is not yet whole */
    size_t pending_count;
    char *lines;
};

/* The size of the text. */
uint64_t grouped_bytes(uint64_t integer_part, uint64_t digits, unsigned base);

/* Needs grouped_clear even after a failure. */
milu_status grouped_init(struct context *context, struct grouped_writer *writer,
                         struct output *output, uint64_t integer_part, uint64_t digits,
                         unsigned base);
void grouped_clear(struct grouped_writer *writer);

/* `hash` is the hash61 of the integer part and all the digits so far. MILU_WRONG if the text that
 * would be written has another. */
milu_status grouped_put(struct grouped_writer *writer, const char *digits, uint64_t count,
                        uint64_t hash);

milu_status grouped_rewind(struct grouped_writer *writer);

#endif
