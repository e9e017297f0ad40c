/* XXH3 in 64 bits, with no seed. Every form gives the same value. */
#ifndef MILU_STORE_DIGEST_H
#define MILU_STORE_DIGEST_H

#include <stdint.h>

#include "base/isa.h"

typedef uint64_t digest_function(const void *data, uint64_t bytes);

digest_function digest, digest_avx2;

digest_function *digest_for(enum isa isa);

#endif
