/* How many terms a series needs, and what it must satisfy for that count to be right. */
#ifndef MILU_SERIES_TERMS_H
#define MILU_SERIES_TERMS_H

#include "engine/number.h"

/* Whole units from term 1, which leave out less than 2^-10 / B^limbs of tail(1), or of its largest
 * term if they rise at first. They end past TERM_MAX if that would take too many. */
struct term_range series_terms(const struct series *series, uint64_t limbs);

/* tail(1), to about the precision of a double. */
double series_estimate(const struct series *series);

/* Fails the engine unless the range's series has the form that the engines and the error budget
 * assume:
 *
 * - p and q are a positive constant times linear factors that are positive from k = 1 on, with
 *   slopes up to POLYNOMIAL_SLOPE_MAX, and 2^twos q has the larger leading coefficient;
 * - a is positive and does not decrease;
 * - each term is at most half of the one before, and a / (2^twos q) is below 2^37;
 * - 2^twos q is at least 1.2 times p, even with p's negative offsets left out;
 * - a, p and 2^twos q fit in POLYNOMIAL_WORDS_MAX words.
 *
 * The last four are tried at a sample of the terms. A sum that outgrew its limbs between samples
 * would fail the check of its block.
 *
 * A series with p_twos rises at first, and need only halve at its end. It must have a = p = 1 and
 * q = k^d, in three words. It alone may have a derivative, with dq = k^(d - 1).
 *
 * Returns whether the engine is still sound. */
bool series_require_valid(struct engine *engine, struct term_range terms);

#endif
