/* The length and the hash61 of a file's digits, in one pass from its start. */
#ifndef MILU_DIGITFILE_DIGEST_H
#define MILU_DIGITFILE_DIGEST_H

#include "digitfile/reader.h"

struct digest {
    uint64_t digits;
    uint64_t hash; /* floor(x * base^digits) mod 2^61 - 1 */
};

/* The digest of no digits. It holds the integer part of the reader's constant, since a file may
 * leave that out. */
struct digest digest_start(const struct reader *reader);

/* Adds `count` digits that the reader gave. */
milu_status digest_add(struct digest *digest, const struct reader *reader, const char *digits,
                       size_t count);

/* Reads the digits that follow those of the digest, and adds them. They are the last *count of the
 * reader's window, and *count is 0 at the end of the file. */
milu_status digest_next(struct digest *digest, struct reader *reader, size_t *count);

/* The digest of the whole file. */
milu_status digest_read(struct digest *digest, struct reader *reader);

static inline bool digest_same(struct digest a, struct digest b) {
    return a.digits == b.digits && a.hash == b.hash;
}

#endif
