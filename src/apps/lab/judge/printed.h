/* Finds the value that a user's program printed. */
#ifndef MILU_APPS_LAB_JUDGE_PRINTED_H
#define MILU_APPS_LAB_JUDGE_PRINTED_H

#include <stdbool.h>
#include <stdint.h>

enum { PRINTED_MAX = 4 };

struct printed_number {
    double value;      /* NaN if there is none */
    uint64_t decimals; /* to which it is given */
};

/* The first decimal fractions from 2 to 4. The very first is the program's value. */
struct printed {
    struct printed_number numbers[PRINTED_MAX];
};

/* Takes an exponent, also with Fortran's D. A part of a longer number, such as 13.14, -3.14 or the
 * version 2.1.3, does not count. */
struct printed printed_find(const char *output);

/* Many programs print pi itself after their value, for comparison. It must not be taken for a value
 * that has fallen out of the range. */
bool printed_has_pi_after_value(const struct printed *printed);
void printed_drop_last_pi(struct printed *printed);

#endif
