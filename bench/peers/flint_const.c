/* Any of milu's constants by FLINT 3, as a peer for bench/compare --constant. See flint_pi.c for
 * which build of FLINT to use. The root of a perfect square may print as 6.999... for 7.
 *
 *     cc -O2 bench/peers/flint_const.c -lflint -lgmp -o flint_const */
#include <stdlib.h>

#include "flint_print.h"

static void golden_ratio(arb_t x, slong bits) {
    arb_sqrt_ui(x, 5, bits);
    arb_add_ui(x, x, 1, bits);
    arb_mul_2exp_si(x, x, -1);
}

/* 2 pi / agm(1, sqrt 2) = 5.244... */
static void lemniscate(arb_t x, slong bits) {
    arb_t one, mean;
    arb_init(one);
    arb_init(mean);
    arb_one(one);
    arb_sqrt_ui(x, 2, bits);
    arb_agm(mean, one, x, bits);
    arb_const_pi(x, bits);
    arb_div(x, x, mean, bits);
    arb_mul_2exp_si(x, x, 1);
}

static const struct {
    const char *name;
    void (*evaluate)(arb_t x, slong bits);
} constants[] = {
    {"pi", arb_const_pi},           {"e", arb_const_e},
    {"phi", golden_ratio},          {"zeta3", arb_const_apery},
    {"catalan", arb_const_catalan}, {"gamma", arb_const_euler},
    {"log2", arb_const_log2},       {"log10", arb_const_log10},
    {"lemniscate", lemniscate},
};

static bool evaluate(arb_t x, const char *name, slong bits) {
    for (size_t i = 0; i < sizeof constants / sizeof *constants; i++) {
        if (strcmp(name, constants[i].name) == 0) {
            constants[i].evaluate(x, bits);
            return true;
        }
    }
    ulong k = 0;
    if (sscanf(name, "log%lu", &k) == 1)
        arb_log_ui(x, k, bits);
    else if (sscanf(name, "sqrt%lu", &k) == 1)
        arb_sqrt_ui(x, k, bits);
    return k >= 2;
}

int main(int argc, char **argv) {
    slong digits = argc == 4 ? atol(argv[2]) : 0;
    if (digits < 1 || atoi(argv[3]) < 1) {
        fputs("usage: flint_const NAME DIGITS THREADS\n", stderr);
        return 2;
    }
    flint_set_num_threads(atoi(argv[3]));
    arb_t x;
    arb_init(x);
    if (!evaluate(x, argv[1], bits_for(digits))) {
        fprintf(stderr, "flint_const: '%s' is not a constant; see 'milu constants'\n", argv[1]);
        return 2;
    }
    return !print_digits(x, digits);
}
