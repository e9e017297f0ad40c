/* The accelerator's settings and its tally, one of each for the process. */
#ifndef MILU_APPS_ACCELERATOR_SETTINGS_H
#define MILU_APPS_ACCELERATOR_SETTINGS_H

#include "api/integer/operation.h"
#include "apps/accelerator/protocol.h"
#include "base/options.h"
#include "base/os/printf_like.h"

struct settings {
    struct integer_thresholds min;         /* for whole products */
    struct integer_thresholds wrapped_min; /* for those modulo B^n - 1, which cost GMP less */
    uint64_t card_limbs_min;               /* of a product that goes to the card */
    struct compute_options options;
    char device[32]; /* as it was written */
    struct tally *tally;
};

extern struct settings settings;

/* Reads the environment the first time. The library has no constructor, so a process that never
 * multiplies pays nothing, and other libraries may multiply in theirs. */
void settings_load(void);

/* Keeps the first note of all. */
void tally_note(const char *format, ...) PRINTF_LIKE(1, 2);

#endif
