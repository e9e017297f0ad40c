/* The odd part of a power of ten. */
#ifndef MILU_ARITH_POWER_H
#define MILU_ARITH_POWER_H

#include "engine/number.h"

/* 5^exponent, with at most one leading zero limb. */
struct number *power_of_five(struct engine *engine, uint64_t exponent);

#endif
