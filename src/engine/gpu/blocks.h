#ifndef MILU_ENGINE_GPU_BLOCKS_H
#define MILU_ENGINE_GPU_BLOCKS_H

#include "base/tuning.h"

/* Sets `blocks`, to at most `most`, and `factor_levels` as is best on a card, for a series of so
 * many units that is wanted to `limbs` limbs. */
void blocks_choose(struct tuning *chosen, uint64_t units, uint64_t limbs, uint64_t most);

#endif
