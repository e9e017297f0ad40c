/* From X to digits. Both release X, and may stream some digits past the last one requested. */
#ifndef MILU_ARITH_TO_DIGITS_H
#define MILU_ARITH_TO_DIGITS_H

#include "run/run.h"

/* Host memory that convert_hex uses. */
enum { CONVERT_HEX_BYTES = 3 << 20 };

void convert_decimal(struct run *run, const struct digit_stream *stream, struct number *pi,
                     bool past_half);
void convert_hex(struct run *run, const struct digit_stream *stream, struct number *pi);

#endif
