#include "engine/pqt_merge.h"

enum { T1, Q1, P1, DT1, DQ1, T2, Q2, P2, DT2, DQ2 };
_Static_assert(DQ1 == (int)PQT_DQ && T2 == (int)PQT_RIGHT, "the order of the sums");

/* Terms name operands by their places in `source`. P2 and P come last, to be left out. */
static const struct pqt_job keeping_p = {
    {PRODUCT_EXACT, 6, 3,
     .result = {{2, {{0, 4}, {2, 3}}, 0, 0}, {1, {{1, 4}}, 0, 0}, {1, {{2, 5}}, 0, 0}}},
    {T1, Q1, P1, T2, Q2, P2},
    {PQT_T, PQT_Q, PQT_P},
};

static const struct pqt_job without_p = {
    {PRODUCT_EXACT, 3, 2, .result = {{1, {{0, 2}}, 0, 0}, {1, {{1, 2}}, 0, 0}}},
    {T1, Q1, Q2},
    {PQT_T, PQT_Q},
};

/* x Q2, and its derivative dx Q2 + x dQ2. */
static struct pqt_job product_rule(unsigned x, unsigned dx) {
    return (struct pqt_job){
        {PRODUCT_EXACT, 4, 2, .result = {{1, {{0, 2}}, 0, 0}, {2, {{1, 2}, {0, 3}}, 0, 0}}},
        {x, dx, Q2, DQ2},
        {x, dx},
    };
}

static void size_job(struct pqt_job *job, const struct pqt_merge *merge, uint64_t shift) {
    struct product_shape *shape = &job->shape;
    for (unsigned i = 0; i < shape->operands; i++)
        shape->operand[i] = (struct product_operand){
            merge->half[job->source[i] / PQT_RIGHT].of[job->source[i] % PQT_RIGHT],
            job->source[i] == T1 ? shift : 0};
    for (unsigned i = 0; i < shape->results; i++) {
        uint64_t limbs = merge->whole.of[job->part[i]];
        shape->result[i].count =
            pqt_merge_adds(merge, job->part[i]) ? word_min(limbs, cyclic_length(shape, i)) : limbs;
    }
}

struct pqt_merge pqt_merge_of(struct pqt_limbs left, struct pqt_limbs right, struct pqt_limbs whole,
                              uint64_t shift) {
    struct pqt_merge merge = {{left, right}, whole, 1, {left.of[PQT_P] ? keeping_p : without_p}};
    if (left.of[PQT_P] && !whole.of[PQT_P]) {
        merge.job[0].shape.operands--;
        merge.job[0].shape.results--;
    }
    if (whole.of[PQT_DT]) {
        merge.job[0] = product_rule(PQT_T, PQT_DT);
        merge.job[merge.jobs++] = product_rule(PQT_Q, PQT_DQ);
    }
    for (unsigned i = 0; i < merge.jobs; i++)
        size_job(&merge.job[i], &merge, shift);
    return merge;
}

struct pqt_merge terms_merge_of(struct term_range terms, struct common_factor factor,
                                struct pqt_limbs left, struct pqt_limbs right) {
    double removed = 2 * terms_removed_bits(terms_half(terms, 0), factor);
    return pqt_merge_of(left, right,
                        pqt_limbs_with_p(terms_limbs_less(terms, removed), right.of[PQT_P] != 0),
                        terms_shift(terms_half(terms, 1)));
}

struct pqt_merge terms_merge(struct term_range terms, struct common_factor factor, bool with_p) {
    struct term_range left = terms_half(terms, 0), right = terms_half(terms, 1);
    double removed = terms_removed_bits(left, factor);
    return terms_merge_of(terms, factor, terms_limbs_less(left, removed),
                          pqt_limbs_with_p(terms_limbs_less(right, removed), with_p));
}
