/* What the drivers of FLINT share: the working precision, and FLINT's own decimal conversion. */
#ifndef MILU_BENCH_FLINT_PRINT_H
#define MILU_BENCH_FLINT_PRINT_H

#include <flint/arb.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum { GUARD_BITS = 256 };

static slong bits_for(slong digits) {
    return (slong)((double)digits * 3.3219280948873623) + GUARD_BITS;
}

/* Prints x's integer part, a point and `digits` truncated digits. x is at least 0.1, and is lost.
 */
static bool print_digits(arb_t x, slong digits) {
    arb_t scale;
    fmpz_t whole;
    arb_init(scale);
    fmpz_init(whole);
    arb_ui_pow_ui(scale, 10, (ulong)digits, bits_for(digits));
    arb_mul(x, x, scale, bits_for(digits));
    arf_get_fmpz(whole, arb_midref(x), ARF_RND_FLOOR);
    char *text = fmpz_get_str(NULL, 10, whole);
    int before = (int)((slong)strlen(text) - digits);
    printf("%s%.*s.", before ? "" : "0", before, text);
    return puts(text + before) >= 0 && fflush(stdout) == 0;
}

#endif
