#include "store/digest.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

uint64_t digest(const void *data, uint64_t bytes) {
    return XXH3_64bits(data, bytes);
}

digest_function *digest_for(enum isa isa) {
#ifdef __x86_64__
    if (isa != ISA_PORTABLE)
        return digest_avx2;
#endif
    (void)isa;
    return digest;
}
