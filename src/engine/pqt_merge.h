/* The merge of two neighbouring ranges of terms (engine/hypergeometric.h), as jobs for a
 * multiplier. */
#ifndef MILU_ENGINE_PQT_MERGE_H
#define MILU_ENGINE_PQT_MERGE_H

#include "engine/hypergeometric.h"

/* The sums of both halves are numbered together, those of the right from PQT_RIGHT on. */
enum { PQT_RIGHT = PQT_PARTS, PQT_JOBS_MAX = 2 };

struct pqt_job {
    struct product_shape shape;
    unsigned source[PRODUCT_OPERANDS_MAX]; /* the sum of a half that each operand is */
    unsigned part[PRODUCT_RESULTS_MAX];    /* and the sum of the whole that each result is for */
};

struct pqt_merge {
    struct pqt_limbs half[2], whole;
    unsigned jobs;
    struct pqt_job job[PQT_JOBS_MAX]; /* the longest first */
};

/* For sums of these sizes, where T1 moves up by `shift` limbs. */
struct pqt_merge pqt_merge_of(struct pqt_limbs left, struct pqt_limbs right, struct pqt_limbs whole,
                              uint64_t shift);

/* The merge of a range's two halves, before any division of the range itself. */
struct pqt_merge terms_merge(struct term_range terms, struct common_factor factor, bool with_p);

/* Whether a job's result for this sum still lacks the right half's, times the P1 that is not kept.
 * Such a result may also have fewer limbs than the sum. */
static inline bool pqt_merge_adds(const struct pqt_merge *merge, unsigned part) {
    return !merge->half[0].of[PQT_P] && (part == PQT_T || part == PQT_DT);
}

/* The same, for a caller that has the limbs of the halves. */
struct pqt_merge terms_merge_of(struct term_range terms, struct common_factor factor,
                                struct pqt_limbs left, struct pqt_limbs right);

#endif
