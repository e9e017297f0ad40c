/* The constants that milu computes. To add one, write its file, and name it here, in constants.c
 * and among the words of --constant in base/options.c. */
#ifndef MILU_CONSTANTS_CONSTANTS_H
#define MILU_CONSTANTS_CONSTANTS_H

#include "run/constant.h"

extern const struct constant constant_pi, constant_sqrt2, constant_zeta3;

/* NULL if there is none of that name. */
const struct constant *constant_named(const char *name);

#endif
