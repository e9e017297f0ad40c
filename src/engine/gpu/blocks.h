#ifndef MILU_ENGINE_GPU_BLOCKS_H
#define MILU_ENGINE_GPU_BLOCKS_H

#include "base/tuning.h"
#include "engine/hypergeometric.h"

/* Sets `blocks`, to at most `most`, and `factor_levels` as is best on a card, for terms whose sum
 * is wanted to `limbs` limbs. */
void blocks_choose(struct tuning *chosen, struct term_range terms, uint64_t limbs, uint64_t most);

#endif
