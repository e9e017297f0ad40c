#include "base/gmp.h"

uint64_t gmp_length_max = GMP_LENGTH_MAX;
