#include "base/os/sha256.h"

/* The functions of OpenSSL 1.1 link a few small objects, where those of 3 bring in all of it. */
#define OPENSSL_API_COMPAT 0x10100000L
#include <openssl/sha.h>
#include <string.h>

_Static_assert(sizeof(SHA256_CTX) <= sizeof(struct sha256), "the state must fit");

void sha256_init(struct sha256 *hash) {
    SHA256_Init((SHA256_CTX *)hash->state);
}

void sha256_add(struct sha256 *hash, const void *data, uint64_t bytes) {
    SHA256_Update((SHA256_CTX *)hash->state, data, bytes);
}

bool sha256_digest(unsigned char digest[SHA256_BYTES], const struct sha256 *hash,
                   const char *ending) {
    struct sha256 copy = *hash;
    sha256_add(&copy, ending, strlen(ending));
    return SHA256_Final(digest, (SHA256_CTX *)copy.state);
}

void sha256_clear(struct sha256 *hash) {
    (void)hash;
}
