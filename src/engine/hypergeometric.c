/* The sizes of numbers in checkpoints follow from these bounds, so they are part of that format. */
#include "engine/hypergeometric.h"

#include <math.h>

#include "base/logarithm.h"

double polynomial_bits(const struct polynomial *polynomial, uint64_t k) {
    double value = 0;
    for (unsigned i = polynomial->coefficients; i-- > 0;)
        value = value * (double)k + (double)polynomial->coefficient[i];
    for (unsigned i = 0; i < polynomial->factors; i++) {
        struct linear_factor factor = polynomial->factor[i];
        value *= factor.slope * (double)k + (factor.offset > 0 ? factor.offset : 0);
    }
    return binary_log(value);
}

/* log2 of the leading coefficient of p or q. */
static double leading_bits(const struct polynomial *polynomial) {
    double leading = (double)polynomial->coefficient[0];
    for (unsigned i = 0; i < polynomial->factors; i++)
        leading *= polynomial->factor[i].slope;
    return binary_log(leading);
}

/* log2 of the product of k + root over a range. It remembers its last answer, since the
 * factors of a series often repeat. */
struct rising_factorial {
    struct term_range terms;
    double root, bits;
};

static double rising_bits(struct rising_factorial *known, double root) {
    if (root != known->root) {
        known->root = root;
        known->bits = M_LOG2E * (log_gamma((double)known->terms.last + root) -
                                 log_gamma((double)known->terms.first + root));
    }
    return known->bits;
}

/* log2 of Q and of P, each without its leading coefficients. P's leaves out negative offsets. */
struct monic_bits {
    double q, p;
};

static struct monic_bits monic_bits_of(struct term_range terms) {
    const struct polynomial *p = &terms.series->p, *q = &terms.series->q;
    struct rising_factorial known = {terms, NAN, 0};
    /* The parts are of like size, so these sums are exact whatever a long double is. */
    long double q_bits = 0, p_bits = 0;
    for (unsigned i = 0; i < q->factors; i++)
        q_bits += rising_bits(&known, (double)q->factor[i].offset / q->factor[i].slope);
    for (unsigned i = 0; i < p->factors; i++)
        p_bits += rising_bits(&known, fmax(p->factor[i].offset, 0) / p->factor[i].slope);
    return (struct monic_bits){(double)q_bits, (double)p_bits};
}

/* Those of q and of p. */
struct leading {
    double q, p;
};

static struct leading leading_of(const struct series *series) {
    return (struct leading){leading_bits(&series->q), leading_bits(&series->p)};
}

static double rate_of(const struct series *series, struct leading leading) {
    return floor(100 * (series->twos + leading.q - leading.p)) / 100 - series->p_twos;
}

double series_rate(const struct series *series) {
    return rate_of(series, leading_of(series));
}

/* With p_twos, q is a power of k. */
uint64_t series_peak(const struct series *series) {
    return series->p_twos ? (uint64_t)ceil(exp2((double)series->p_twos / series->q.factors)) : 1;
}

double terms_gain_beyond_rate(struct term_range terms) {
    struct monic_bits monic = monic_bits_of(terms);
    return monic.q - monic.p;
}

double terms_gain(struct term_range terms) {
    return series_rate(terms.series) * (double)terms_count(terms) + terms_gain_beyond_rate(terms);
}

uint64_t terms_weight(struct term_range terms) {
    double bits = polynomial_bits(&terms.series->q, terms.last) + terms.series->twos;
    return word_max(1, (uint64_t)(bits / 128 + 0.5));
}

unsigned terms_factor_depth(struct term_range terms, struct common_factor factor) {
    return 63 - (unsigned)__builtin_clzll(terms_units(terms) / factor.units);
}

bool terms_suit(struct term_range terms, struct common_factor factor) {
    return factor.units && terms_units(terms) >= 2 * factor.units &&
           terms_units(terms) <= (factor.units + 1) << terms_factor_depth(terms, factor);
}

double terms_removed_bits(struct term_range terms, struct common_factor factor) {
    if (!factor.units || terms_units(terms) < factor.units)
        return 0;
    return ldexp(factor.bits, (int)terms_factor_depth(terms, factor));
}

double terms_q_bits(struct term_range terms) {
    return monic_bits_of(terms).q + TERMS_ROUNDING_BITS +
           (double)terms_count(terms) * leading_bits(&terms.series->q);
}

/* An upper bound on log2 of T / (2^(twos L) Q), for any range from term k. Each term is at most
 * half of the one before, so the sum is at most its first term if they alternate, and otherwise
 * twice that. The first term is a / (2^twos q), and 2^twos q leads with 2^rate times p's leading
 * coefficient or more. */
static double sum_bits(const struct series *series, struct leading leading, uint64_t k) {
    const struct polynomial *q = &series->q;
    double monic_q = 1;
    for (unsigned i = 0; i < q->factors; i++)
        monic_q *= (double)k + (double)q->factor[i].offset / q->factor[i].slope;
    return polynomial_bits(&series->a, k) - binary_log(monic_q) - leading.p -
           rate_of(series, leading) + !series->alternating;
}

/* Each summand of T is an a times, for every other term, either its p or its q. So the larger of
 * the two bounds it, whether the terms rise or fall. */
static struct pqt_limbs limbs_without_p(struct term_range terms) {
    const struct series *series = terms.series;
    uint64_t peak = word_min(word_max(series_peak(series), terms.first), terms.last);
    double q_bits = terms_q_bits(terms);
    double larger_bits = peak == terms.first
                             ? q_bits
                             : series->p_twos * (double)(peak - terms.first) +
                                   terms_q_bits(terms_between(terms, peak, terms.last));
    double t_bits = larger_bits + polynomial_bits(&series->a, terms.last) +
                    binary_log((double)terms_count(terms));
    if (!series_has_derivative(series))
        return (struct pqt_limbs){{[PQT_T] = limbs_for(t_bits), [PQT_Q] = limbs_for(q_bits)}};
    uint64_t t_limbs = limbs_for(t_bits + DERIVATIVE_BITS);
    uint64_t q_limbs = limbs_for(q_bits + DERIVATIVE_BITS);
    return (struct pqt_limbs){
        {[PQT_T] = t_limbs, [PQT_Q] = q_limbs, [PQT_DT] = t_limbs, [PQT_DQ] = q_limbs}};
}

struct pqt_limbs terms_limbs_less(struct term_range terms, double removed) {
    const struct series *series = terms.series;
    if (!series_keeps_p(series))
        return limbs_without_p(terms);
    struct monic_bits monic = monic_bits_of(terms);
    struct leading leading = leading_of(series);
    double count = (double)terms_count(terms);
    double q_bits = monic.q + TERMS_ROUNDING_BITS - removed + count * leading.q;
    double p_bits = monic.p + TERMS_ROUNDING_BITS - removed + count * leading.p;
    double t_bits = q_bits + series->twos * count + sum_bits(series, leading, terms.first);
    return (struct pqt_limbs){{
        [PQT_T] = limbs_for(fmax(t_bits, fmax(q_bits, p_bits))),
        [PQT_Q] = limbs_for(q_bits),
        [PQT_P] = limbs_for(p_bits),
    }};
}

struct pqt_limbs terms_limbs(struct term_range terms) {
    return terms_limbs_less(terms, 0);
}

uint64_t terms_padded_limbs(struct term_range terms) {
    if (!terms.series)
        return 0;
    double bits = polynomial_bits(&terms.series->q, terms.last) + terms.series->twos;
    return (uint64_t)((double)(terms_units(terms) + 2) * bits);
}

struct product_shape terms_division(uint64_t limbs) {
    return (struct product_shape){
        PRODUCT_EXACT, 2, 1, {{limbs, 0}, {limbs, 0}}, {{1, {{0, 1}}, 0, limbs}}};
}
