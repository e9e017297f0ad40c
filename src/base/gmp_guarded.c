#include "base/gmp_guarded.h"

uint64_t gmp_length_max = GMP_LENGTH_MAX;
