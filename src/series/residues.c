/* A term costs four products of words, or nine with a derivative. The polynomials are stepped by
 * their finite differences, which takes only additions. */
#include "series/residues.h"

#include "base/hash61.h"
#include "base/tasks.h"

enum {
    DEGREE_MAX = POLYNOMIAL_COEFFICIENTS_MAX - 1 + POLYNOMIAL_FACTORS_MAX,
    PART_TERMS_MIN = 4096, /* that pay for a task */
    PARTS_PER_THREAD = 32,
    PARTS_MAX = 1536
};

/* The value at some k, and its forward differences of every order. */
struct differences {
    unsigned degree;
    uint64_t of_order[DEGREE_MAX + 1];
};

static void append_word(uint64_t *checksum, int64_t word) {
    *checksum = hash61_add(hash61_multiply(*checksum, 0x1e3779b97f4a7c15), hash61_signed(word));
}

uint64_t series_checksum(const struct series *series) {
    const struct polynomial *polynomials[] = {&series->a, &series->p, &series->q, &series->dq};
    uint64_t checksum = series->alternating;
    append_word(&checksum, series->twos);
    append_word(&checksum, series->p_twos);
    for (unsigned which = 0; which < 4; which++) {
        const struct polynomial *polynomial = polynomials[which];
        append_word(&checksum, polynomial->coefficients);
        append_word(&checksum, polynomial->factors);
        for (unsigned i = 0; i < POLYNOMIAL_COEFFICIENTS_MAX; i++)
            append_word(&checksum, polynomial->coefficient[i]);
        for (unsigned i = 0; i < POLYNOMIAL_FACTORS_MAX; i++) {
            append_word(&checksum, polynomial->factor[i].slope);
            append_word(&checksum, polynomial->factor[i].offset);
        }
    }
    return checksum;
}

static uint64_t value_at(const struct polynomial *polynomial, uint64_t k) {
    uint64_t value = 0;
    for (unsigned i = polynomial->coefficients; i-- > 0;)
        value = hash61_add(hash61_multiply(value, k), hash61_signed(polynomial->coefficient[i]));
    for (unsigned i = 0; i < polynomial->factors; i++) {
        struct linear_factor factor = polynomial->factor[i];
        value = hash61_multiply(value, (uint64_t)(factor.slope * (int64_t)k + factor.offset));
    }
    return value;
}

/* For `scale` times the polynomial. */
static struct differences differences_at(const struct polynomial *polynomial, uint64_t scale,
                                         uint64_t k) {
    struct differences table = {.degree = polynomial->coefficients - 1 + polynomial->factors};
    for (unsigned i = 0; i <= table.degree; i++)
        table.of_order[i] = hash61_multiply(value_at(polynomial, k + i), scale);
    for (unsigned order = 1; order <= table.degree; order++)
        for (unsigned i = table.degree; i >= order; i--)
            table.of_order[i] = hash61_subtract(table.of_order[i], table.of_order[i - 1]);
    return table;
}

/* The inner loop keeps its values below 2^61 + 8, and reduces them fully at the end. */
static inline uint64_t fold_word(uint64_t word) {
    return (word & HASH61_PRIME) + (word >> 61);
}

static inline uint64_t fold_products(uint128 sum) {
    return fold_word(((uint64_t)sum & HASH61_PRIME) + (uint64_t)(sum >> 61));
}

/* Returns the value, and moves on to the next k. */
static inline uint64_t next_value(struct differences *table) {
    uint64_t value = table->of_order[0];
    for (unsigned i = 0; i < table->degree; i++)
        table->of_order[i] = fold_word(table->of_order[i] + table->of_order[i + 1]);
    return value;
}

static inline struct pqt_residues merge(struct pqt_residues left, struct pqt_residues right,
                                        bool with_derivative) {
    enum { T = PQT_T, Q = PQT_Q, P = PQT_P, DT = PQT_DT, DQ = PQT_DQ };
    const uint64_t *l = left.of, *r = right.of;
    struct pqt_residues whole = {{fold_products((uint128)l[T] * r[Q] + (uint128)l[P] * r[T]),
                                  fold_products((uint128)l[Q] * r[Q]),
                                  fold_products((uint128)l[P] * r[P])}};
    if (with_derivative) {
        whole.of[DT] =
            fold_products((uint128)l[DT] * r[Q] + (uint128)l[T] * r[DQ] + (uint128)l[P] * r[DT]);
        whole.of[DQ] = fold_products((uint128)l[DQ] * r[Q] + (uint128)l[Q] * r[DQ]);
    }
    return whole;
}

struct parts {
    struct term_range terms;
    uint64_t count;
    struct pqt_residues *of;
};

/* The sign of an alternating series goes into p, where it cancels over an even count of terms. */
static void sum_part(const void *work, uint64_t index, void *scratch) {
    (void)scratch;
    const struct parts *parts = work;
    struct term_range terms = terms_part(parts->terms, index, parts->count);
    const struct series *series = terms.series;
    struct differences a = differences_at(&series->a, 1, terms.first);
    struct differences q = differences_at(&series->q, hash61_shift(1, series->twos), terms.first);
    uint64_t sign = hash61_signed(series->alternating ? -1 : 1);
    struct differences p =
        differences_at(&series->p, hash61_shift(sign, series->p_twos), terms.first);
    bool with_derivative = series_has_derivative(series);
    struct differences dq =
        with_derivative ? differences_at(&series->dq, 1, terms.first) : (struct differences){0};
    struct pqt_residues sum = RESIDUES_OF_NO_TERMS;
    for (uint64_t k = terms.first; k < terms.last; k++) {
        struct pqt_residues term = {
            {next_value(&a), next_value(&q), next_value(&p), 0, next_value(&dq)}};
        sum = merge(sum, term, with_derivative);
    }
    parts->of[index] = sum;
}

void residues_append(struct pqt_residues *range, const struct context *context,
                     struct term_range terms) {
    struct pqt_residues of[PARTS_MAX] = {0};
    uint64_t count = word_min(ceil_div(terms_count(terms), PART_TERMS_MIN),
                              word_min(PARTS_PER_THREAD * (uint64_t)context->threads, PARTS_MAX));
    struct workers workers = {.context = context, .threads = context->threads};
    tasks_run(&workers, count, sum_part, &(struct parts){terms, count, of});
    for (uint64_t i = 0; i < count; i++)
        *range = merge(*range, of[i], true);
    for (unsigned part = 0; part < PQT_PARTS; part++)
        range->of[part] = hash61_reduce(range->of[part]);
}
