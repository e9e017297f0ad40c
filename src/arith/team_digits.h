/* Decimal conversion by several ranks. */
#ifndef MILU_ARITH_TEAM_DIGITS_H
#define MILU_ARITH_TEAM_DIGITS_H

#include "arith/to_digits.h"

/* As to_digits. Only the team's first rank calls the order's stream. */
void team_to_decimal(struct engine *engine, const struct digit_order *order, struct number *x);

#endif
