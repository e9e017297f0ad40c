#include "series/sum.h"

#include <math.h>
#include <stddef.h>

#include "series/common_factor.h"
#include "series/team_split.h"

/* Halving the blocks saves a level of merges and doubles the folds, so the best length of a block
 * is a fixed share of n. Pi's T is under 4n. Without a P a merge is cheaper beside a fold. */
uint64_t series_block_count(const struct tuning *tuning, struct term_range terms, uint64_t limbs,
                            uint64_t blocks) {
    bool keeps_p = series_keeps_p(terms.series);
    double scale = (double)terms_limbs(terms).of[PQT_T] / (double)limbs / (keeps_p ? 4 : 5);
    if (scale > 1 || !keeps_p)
        blocks = (uint64_t)ceil((double)word_max(blocks, 2) * scale);
    uint64_t units_min = ceil_div(tuning->block_terms_min, TERM_UNIT * terms_weight(terms));
    return word_max(1, word_min(terms_units(terms) / units_min, word_min(blocks, TAIL_FOLDS_MAX)));
}

uint64_t series_product_limbs(const struct tuning *tuning, struct term_range terms,
                              uint64_t limbs) {
    uint64_t count = series_block_count(tuning, terms, limbs, 1);
    struct term_range block = terms_ending(terms, ceil_div(terms_units(terms), count) * TERM_UNIT);
    return terms_padded_limbs(block) + (count > 1 ? limbs : 0);
}

struct series_blocks series_cut(const struct tuning *tuning, struct term_range terms,
                                uint64_t count, uint64_t factor_terms_max, unsigned ranks) {
    /* The ranges of the factor halve down from a rank's piece, but are as long as one rank's would
     * be, where the piece has room for two of them. */
    uint64_t piece = terms_units(terms) / count / ranks;
    for (uint64_t level = 1; level < tuning->factor_levels && ranks >> level; level++)
        piece *= 2;
    struct term_range shortest = terms_ending(terms, piece * TERM_UNIT);
    return (struct series_blocks){terms, count, factor_choose(tuning, shortest, factor_terms_max)};
}

struct series_tail series_sum(struct checker *checker, struct series_blocks blocks,
                              struct series_tail tail, struct series_listener *listener) {
    engine_require(checker->engine, blocks.count <= TAIL_FOLDS_MAX, "128 folds or fewer");
    struct splitter splitter;
    splitter_init(&splitter, checker, blocks.terms, blocks.factor, listener->summed,
                  listener->self);
    for (uint64_t index = blocks.count; index-- > 0 && !checker->log.spoiled;) {
        struct term_range block = terms_part(blocks.terms, index, blocks.count);
        block.last = tail.size.terms.first;
        if (block.first >= block.last)
            continue;
        bool with_p = terms_count(tail.size.terms) > 0;
        tail = tail_fold(checker,
                         listener->sum ? listener->sum(listener->self, &splitter, block, with_p)
                                       : team_split(&splitter, block, with_p),
                         tail);
        if (!checker->log.spoiled)
            listener->folded(listener->self, &tail);
    }
    listener->seconds += splitter.seconds;
    splitter_clear(&splitter);
    return tail;
}
