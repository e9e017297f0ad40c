/* Packs a stream of digits into the blocks of a .ycd set. */
#ifndef MILU_DIGITFILE_YCD_WRITER_H
#define MILU_DIGITFILE_YCD_WRITER_H

#include "digitfile/ycd_files.h"

struct ycd_writer {
    struct ycd_files files;
    uint64_t *words;
    uint64_t count, hash; /* of the digits written so far; the hash includes the integer part */
    /* The digits of an incomplete word. At the start it collects the header's FirstDigits. */
    char pending[YCD_FIRST_DIGITS];
    size_t pending_count;
    char first[YCD_FIRST_DIGITS + 1];
};

/* Needs ycd_writer_clear even after a failure, and must not move. Finish with ycd_files_commit. */
milu_status ycd_writer_init(struct context *context, struct ycd_writer *writer,
                            const struct ycd_shape *shape);
void ycd_writer_clear(struct ycd_writer *writer);

/* `hash` is the hash61 of the integer part and all the digits so far. MILU_WRONG if the packed
 * words have another. */
milu_status ycd_writer_put(struct ycd_writer *writer, const char *digits, uint64_t count,
                           uint64_t hash);

milu_status ycd_writer_rewind(struct ycd_writer *writer);

#endif
