/* Series with the features that those of milu's constants lack. */
#ifndef MILU_TESTS_SAMPLE_SERIES_H
#define MILU_TESTS_SAMPLE_SERIES_H

#include "run/constant.h"

/* Pi's, zeta(3)'s, e's, and two with extreme coefficients. */
enum { SAMPLE_SERIES = 5 };
const struct series *sample_series(unsigned index);

#endif
