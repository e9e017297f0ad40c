#include "store/digest.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

uint64_t digest(const void *data, uint64_t bytes) {
    return XXH3_64bits(data, bytes);
}

/* On ARM64 the plain form is NEON already, since every such CPU has it. */
digest_function *digest_for(enum isa isa) {
    static digest_function *const kernels[] = PER_ISA(digest, digest_avx2, digest_avx2, digest);
    return kernels[isa];
}
