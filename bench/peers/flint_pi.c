/* Pi by FLINT 3, as a peer for bench/compare. FLINT has its full speed only if it was built with
 * fft_small, which its flint-config.h shows as FLINT_HAVE_FFT_SMALL.
 *
 *     cc -O2 bench/peers/flint_pi.c -lflint -lgmp -o flint_pi */
#include <stdlib.h>

#include "flint_print.h"

int main(int argc, char **argv) {
    slong digits = argc == 3 ? atol(argv[1]) : 0;
    if (digits < 1 || atoi(argv[2]) < 1) {
        fputs("usage: flint_pi DIGITS THREADS\n", stderr);
        return 2;
    }
    flint_set_num_threads(atoi(argv[2]));
    arb_t pi;
    arb_init(pi);
    arb_const_pi(pi, bits_for(digits));
    return !print_digits(pi, digits);
}
