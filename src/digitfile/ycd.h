/* y-cruncher's compressed digit files, versions 1.0.0 and 1.1.0.
 *
 * Block k of a set holds positions k * Blocksize + 1 onward. After a text header and a NUL come
 * little-endian words of 19 decimal or 16 hex digits, the first digit most significant. The spare
 * digits of the last word, and any bytes after it, mean nothing. */
#ifndef MILU_DIGITFILE_YCD_H
#define MILU_DIGITFILE_YCD_H

#include "digitfile/opening.h"
#include "digitfile/source.h"

enum { YCD_WORD_BYTES = 8, YCD_WORD_DIGITS_MAX = 19, YCD_FIRST_DIGITS = 50, YCD_HEADER_MAX = 256 };

struct ycd_header {
    unsigned base;
    uint64_t block_size, id;
    uint64_t total; /* where the whole set ends, or 0 */
    uint64_t bytes; /* of the header, with its NUL */
    bool has_first_digits;
};

static inline unsigned ycd_word_digits(unsigned base) {
    return base == 16 ? 16 : 19;
}

/* The digits in the block. */
uint64_t ycd_digits(const struct ycd_header *header);

/* The bytes of the words that hold `digits`. */
uint64_t ycd_data_bytes(uint64_t digits, unsigned base);

/* Whether the unread bytes start with a header. */
bool ycd_has_header(const struct source *source);

/* Refuses a block of another constant. Leaves the source at the first word. */
milu_status ycd_header_read(struct ycd_header *header, struct source *source,
                            const struct constant_start *expected);

/* For a source that stands at the end of a block's words. MILU_INVALID if a later block follows,
 * as when blocks were joined with cat: its digits would pass for padding. */
milu_status ycd_check_padding(const struct ycd_header *header, struct source *source);

/* Returns the length, with the NUL. FirstDigits is `integer_text`, such as "3.", and then `first`.
 */
size_t ycd_header_format(char text[YCD_HEADER_MAX], const struct ycd_header *header,
                         const char *integer_text, const char *first);

/* Returns the words unpacked, which are fewer only if the next is too large for its digits. One
 * byte after the digits may be overwritten. */
size_t ycd_unpack(char *digits, const char *bytes, size_t words, unsigned base);

void ycd_pack(uint64_t *words, const char *digits, size_t count, unsigned base);

#endif
