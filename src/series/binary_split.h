/* The exact sums of a block of terms by binary splitting, checked by their residues. */
#ifndef MILU_SERIES_BINARY_SPLIT_H
#define MILU_SERIES_BINARY_SPLIT_H

#include "arith/checker.h"
#include "engine/pqt_merge.h"

struct pqt {
    struct term_range terms;
    double removed;               /* log2 of the common factors that they are divided by */
    struct checked of[PQT_PARTS]; /* those that are not kept have no value */
};

/* What the blocks of one range of terms share. */
struct splitter {
    struct checker *checker;
    struct term_range terms;
    struct common_factor factor;                /* its inverse is made when first needed */
    void (*summed)(void *self, uint64_t terms); /* told of this rank's bulk calls; may be NULL */
    void *self;
    double seconds; /* spent in binary_split */
};

void splitter_init(struct splitter *splitter, struct checker *checker, struct term_range terms,
                   struct common_factor factor, void (*summed)(void *self, uint64_t terms),
                   void *self);
void splitter_clear(struct splitter *splitter);

/* Any whole units of the splitter's terms. They are divided by its factor if they suit that. */
struct pqt binary_split(struct splitter *splitter, struct term_range block, bool with_p);

/* Makes a merge whose left half has those terms. Releases the sums of both halves. */
void merge_sums(struct checker *checker, struct checked whole[PQT_PARTS],
                const struct checked left[PQT_PARTS], const struct checked right[PQT_PARTS],
                const struct pqt_merge *merge, struct term_range left_terms);

/* The sums of two neighbouring ranges, of any lengths, as one, with a P if the right has one.
 * Releases both. */
struct pqt pqt_join(struct checker *checker, struct pqt left, struct pqt right);

#endif
