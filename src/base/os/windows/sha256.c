#include "base/os/sha256.h"

#include "base/os/thread.h"
#include "base/os/windows/win32.h"
#include "base/word.h"

#include <bcrypt.h>

static BCRYPT_ALG_HANDLE provider;

static void open_provider(void) {
    BCryptOpenAlgorithmProvider(&provider, BCRYPT_SHA256_ALGORITHM, NULL, 0);
}

void sha256_init(struct sha256 *hash) {
    static struct once once;
    once_run(&once, open_provider);
    if (BCryptCreateHash(provider, &hash->handle, NULL, 0, NULL, 0, 0) != 0)
        hash->handle = NULL;
}

void sha256_add(struct sha256 *hash, const void *data, uint64_t bytes) {
    enum { CALL_BYTES_MAX = 1 << 30 };
    for (uint64_t done = 0; hash->handle && done < bytes; done += CALL_BYTES_MAX)
        if (BCryptHashData(hash->handle, (UCHAR *)data + done,
                           (ULONG)word_min(bytes - done, CALL_BYTES_MAX), 0) != 0)
            sha256_clear(hash);
}

bool sha256_digest(unsigned char digest[SHA256_BYTES], const struct sha256 *hash,
                   const char *ending) {
    struct sha256 copy;
    if (!hash->handle || BCryptDuplicateHash(hash->handle, &copy.handle, NULL, 0, 0) != 0)
        return false;
    sha256_add(&copy, ending, strlen(ending));
    bool finished = copy.handle && BCryptFinishHash(copy.handle, digest, SHA256_BYTES, 0) == 0;
    sha256_clear(&copy);
    return finished;
}

void sha256_clear(struct sha256 *hash) {
    if (hash->handle)
        BCryptDestroyHash(hash->handle);
    hash->handle = NULL;
}
