#include "store/digest.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

uint64_t digest_avx2(const void *data, uint64_t bytes) {
    return XXH3_64bits(data, bytes);
}
