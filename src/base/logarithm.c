/* Only +, -, * and / appear, which every system rounds alike. Write x = 2^e m, with m within a
 * factor sqrt 2 of 1, and f = m - 1. With s = f / (m + 1), so that |s| < 0.172 and 2 s = f - s f,
 *
 *     log m = 2 atanh s = f - s (f - 2 (s^2 / 3 + s^4 / 5 + ...)).
 *
 * f is exact, and only the far smaller correction is rounded. */
#include "base/logarithm.h"

#include <math.h>

/* log 2 in two parts. The first has 32 bits, so that its product with an exponent is exact. */
#define LOG_2_HIGH 0x1.62e42feep-1
#define LOG_2_LOW 0x1.a39ef35793c76p-33

#define HALF_LOG_2_PI 0.91893853320467274178

/* From here on, the first term that Stirling's series leaves out is below 2^-46. */
#define STIRLING_MIN 16

/* Returns log m, and sets e. */
static double log_of_mantissa(double x, int *e) {
    double m = frexp(x, e);
    if (m < M_SQRT1_2) {
        m *= 2;
        --*e;
    }
    double f = m - 1, s = f / (m + 1), s2 = s * s, s4 = s2 * s2;
    double odd = 1.0 / 3 + s4 * (1.0 / 7 + s4 * (1.0 / 11 + s4 * (1.0 / 15 + s4 * (1.0 / 19))));
    double even = 1.0 / 5 + s4 * (1.0 / 9 + s4 * (1.0 / 13 + s4 * (1.0 / 17 + s4 * (1.0 / 21))));
    return f - s * (f - 2 * (s2 * odd + s4 * even));
}

static double natural_log(double x) {
    int e;
    double log_m = log_of_mantissa(x, &e);
    return e * LOG_2_HIGH + (log_m + e * LOG_2_LOW);
}

double binary_log(double x) {
    if (!(x > 0 && x < INFINITY))
        return log2(x);
    int e;
    double log_m = log_of_mantissa(x, &e);
    return e + log_m * M_LOG2E;
}

/* Stirling's series, after Gamma(x + 1) = x Gamma(x) has raised a small argument. */
double log_gamma(double x) {
    if (x > 0 && x < STIRLING_MIN) {
        double rising = 1;
        for (int i = 0; i < STIRLING_MIN; i++)
            rising *= x + i;
        return log_gamma(x + STIRLING_MIN) - natural_log(rising);
    }
    double r = 1 / x, r2 = r * r;
    double series = r * (1.0 / 12 - r2 * (1.0 / 360 - r2 * (1.0 / 1260 - r2 * (1.0 / 1680))));
    return (x - 0.5) * (natural_log(x) - 1) + (HALF_LOG_2_PI - 0.5 + series);
}
