/* The factor that T, Q and P of any long range of terms share, and its inverse. */
#ifndef MILU_SERIES_COMMON_FACTOR_H
#define MILU_SERIES_COMMON_FACTOR_H

#include "engine/number.h"

/* The common factor of FACTOR_UNITS_MIN to FACTOR_UNITS_MAX units, without its inverse. None if the
 * series has none. */
struct common_factor factor_of_units(const struct series *series, uint64_t units);

/* The one that the tuning takes for blocks like this one or a unit longer, or none. Its ranges have
 * at most `terms_max` terms. */
struct common_factor factor_choose(const struct tuning *tuning, struct term_range block,
                                   uint64_t terms_max);

/* Adds the inverse for any part of the terms, which the caller releases. None stays none. */
struct common_factor factor_invert(struct engine *engine, struct common_factor factor,
                                   struct term_range terms);

#endif
