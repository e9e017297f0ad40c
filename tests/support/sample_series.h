/* Series with the features that those of milu's constants lack. */
#ifndef MILU_TESTS_SAMPLE_SERIES_H
#define MILU_TESTS_SAMPLE_SERIES_H

#include "run/constant.h"

/* Those of pi, zeta(3) and e, two with extreme coefficients, and three that rise at first. */
enum { SAMPLE_SERIES = 9 };
const struct series *sample_series(unsigned index);

#endif
