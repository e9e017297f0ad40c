#ifndef MILU_SERIES_COMMON_FACTOR_H
#define MILU_SERIES_COMMON_FACTOR_H

#include "engine/number.h"

/* The common factor of FACTOR_UNITS_MIN to FACTOR_UNITS_MAX units, without its inverse. */
struct common_factor factor_of_units(uint64_t units);

/* The one that the tuning takes for blocks of so many units or one more, or none. Its ranges have
 * at most `terms_max` terms. */
struct common_factor factor_choose(const struct tuning *tuning, uint64_t units, uint64_t terms_max);

/* Adds the inverse for terms before `last`, which the caller releases. None stays none. */
struct common_factor factor_invert(struct engine *engine, struct common_factor factor,
                                   uint64_t last);

#endif
