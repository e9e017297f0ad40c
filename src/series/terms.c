#include "series/terms.h"

#include <math.h>

/* The terms left out are a tail, below 2^38, that those from the peak on shrink by 2^48 B^limbs. */
static bool suffice(struct term_range terms, uint64_t limbs) {
    terms.first = word_min(series_peak(terms.series), terms.last);
    double bits = 64 * (double)limbs + 48 - terms_gain_beyond_rate(terms);
    double rate = series_rate(terms.series);
    return rate > 0 ? (double)terms_units(terms) > bits / rate / TERM_UNIT
                    : rate * (double)terms_count(terms) > bits;
}

struct term_range series_terms(const struct series *series, uint64_t limbs) {
    uint64_t least = 1, most = TERM_MAX / TERM_UNIT;
    while (least < most) {
        uint64_t middle = least + (most - least) / 2;
        if (suffice((struct term_range){series, 1, 1 + middle * TERM_UNIT}, limbs))
            most = middle;
        else
            least = middle + 1;
    }
    return (struct term_range){series, 1, 1 + least * TERM_UNIT};
}

static double value_at(const struct polynomial *polynomial, uint64_t k) {
    double value = 0;
    for (unsigned i = polynomial->coefficients; i-- > 0;)
        value = value * (double)k + (double)polynomial->coefficient[i];
    for (unsigned i = 0; i < polynomial->factors; i++)
        value *= polynomial->factor[i].slope * (double)k + polynomial->factor[i].offset;
    return value;
}

static double denominator_at(const struct series *series, uint64_t k) {
    return ldexp(value_at(&series->q, k), (int)series->twos);
}

double series_estimate(const struct series *series) {
    double tail = 0;
    for (uint64_t k = TERM_UNIT; k >= 1; k--) {
        double rest = value_at(&series->p, k) * (series->alternating ? -tail : tail);
        tail = (value_at(&series->a, k) + rest) / denominator_at(series, k);
    }
    return tail;
}

static bool is_well_formed(const struct polynomial *polynomial, unsigned coefficients_max) {
    bool sound = polynomial->coefficients >= 1 && polynomial->coefficients <= coefficients_max &&
                 polynomial->coefficient[polynomial->coefficients - 1] > 0 &&
                 polynomial->factors <= POLYNOMIAL_FACTORS_MAX;
    for (unsigned i = 0; sound && i < polynomial->factors; i++) {
        struct linear_factor factor = polynomial->factor[i];
        sound = factor.slope >= 1 && factor.slope <= POLYNOMIAL_SLOPE_MAX &&
                factor.slope + factor.offset >= 1;
    }
    return sound;
}

static void require_valid_term(struct engine *engine, const struct series *series, uint64_t k) {
    double a = value_at(&series->a, k), next_a = value_at(&series->a, k + 1);
    double p = ldexp(value_at(&series->p, k), (int)series->p_twos);
    double ratio = p / denominator_at(series, k + 1) * next_a / a;
    engine_require(engine, a > 0 && next_a >= a, "a series whose a(k) is positive and rises");
    engine_require(engine, ratio <= 0.5, "a series whose terms at least halve");
    engine_require(engine, terms_gain((struct term_range){series, k, k + 1}) >= 0.25,
                   "a series whose 2^twos q(k) is 1.2 times p(k) without its negative offsets");
    engine_require(engine, a / denominator_at(series, k) < 0x1p37,
                   "a series whose tails are below 2^38");
}

static bool is_power_of_k(const struct polynomial *polynomial, unsigned degree) {
    bool is_power = polynomial->coefficients == 1 && polynomial->coefficient[0] == 1 &&
                    polynomial->factors == degree;
    for (unsigned i = 0; is_power && i < degree; i++)
        is_power = polynomial->factor[i].slope == 1 && polynomial->factor[i].offset == 0;
    return is_power;
}

static bool has_rising_form(const struct series *series) {
    unsigned degree = series->q.factors;
    return !series_keeps_p(series) && !series->alternating && series->p_twos < 127 && degree &&
           is_power_of_k(&series->a, 0) && is_power_of_k(&series->q, degree) &&
           (!series_has_derivative(series) || is_power_of_k(&series->dq, degree - 1));
}

static bool has_form(const struct series *series) {
    return is_well_formed(&series->a, POLYNOMIAL_COEFFICIENTS_MAX) &&
           is_well_formed(&series->p, 1) && is_well_formed(&series->q, 1) && series->twos < 64 &&
           (series->p_twos ? has_rising_form(series)
                           : series_rate(series) >= 0 && !series_has_derivative(series));
}

bool series_require_valid(struct engine *engine, struct term_range terms) {
    const struct series *series = terms.series;
    if (!engine_require(engine, has_form(series),
                        "a series of the form that series/terms.h describes"))
        return false;
    double bits = fmax(polynomial_bits(&series->a, terms.last),
                       polynomial_bits(&series->q, terms.last) + series->twos);
    for (uint64_t k = 1; k < terms.last && !series->p_twos; k += 1 + k / 4)
        require_valid_term(engine, series, k);
    require_valid_term(engine, series, terms.last);
    int words = series->p_twos ? 3 : POLYNOMIAL_WORDS_MAX;
    return engine_require(engine, terms.last <= TERM_MAX && bits < 64 * words - 1,
                          "a series with fewer and shorter terms");
}
