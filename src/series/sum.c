#include "series/sum.h"

#include <stddef.h>

#include "series/common_factor.h"

struct series_blocks series_cut(const struct tuning *tuning, struct term_range terms, uint64_t most,
                                uint64_t factor_terms_max) {
    uint64_t units_min = ceil_div(tuning->block_terms_min, TERM_UNIT * terms_weight(terms));
    uint64_t count = word_max(1, word_min(terms_units(terms) / units_min, most));
    struct term_range shortest = terms_ending(terms, terms_units(terms) / count * TERM_UNIT);
    return (struct series_blocks){terms, count, factor_choose(tuning, shortest, factor_terms_max)};
}

struct series_tail series_sum(struct checker *checker, struct series_blocks blocks,
                              struct series_tail tail, const struct series_listener *listener) {
    engine_require(checker->engine, blocks.count <= TAIL_FOLDS_MAX, "13 folds or fewer");
    struct splitter splitter;
    splitter_init(&splitter, checker, blocks.terms, blocks.factor, listener->summed,
                  listener->self);
    for (uint64_t index = blocks.count; index-- > 0 && !checker->log.spoiled;) {
        struct term_range block = terms_part(blocks.terms, index, blocks.count);
        block.last = tail.size.terms.first;
        if (block.first >= block.last)
            continue;
        tail = tail_fold(checker, binary_split(&splitter, block, tail.v.value != NULL), tail);
        if (!checker->log.spoiled)
            listener->folded(listener->self, &tail);
    }
    splitter_clear(&splitter);
    return tail;
}
