/* SHA-256 by the system's own library. On Linux that is OpenSSL, which a program links only if it
 * calls these. */
#ifndef MILU_BASE_OS_SHA256_H
#define MILU_BASE_OS_SHA256_H

#include <stdbool.h>
#include <stdint.h>

enum { SHA256_BYTES = 32 };

struct sha256 {
    union {
        uint64_t state[16]; /* OpenSSL's */
        void *handle;       /* BCrypt's; NULL after a failure */
    };
};

/* Needs sha256_clear. A failure of these two shows in sha256_digest. */
void sha256_init(struct sha256 *hash);
void sha256_add(struct sha256 *hash, const void *data, uint64_t bytes);

/* The hash of the bytes so far and then `ending`, which is not added for good. False if the system
 * had no memory for it. */
bool sha256_digest(unsigned char digest[SHA256_BYTES], const struct sha256 *hash,
                   const char *ending);

/* Takes a zeroed hash too. */
void sha256_clear(struct sha256 *hash);

#endif
