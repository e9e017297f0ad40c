/* The out-of-core engine, for more numbers than another engine can hold. They stay in that *inner*
 * engine while it has space, and otherwise go to a store: to its pool of host memory when the
 * inner engine is a card, and to files when there is no pool or that is full too. */
#ifndef MILU_ENGINE_OUT_OF_CORE_OUT_OF_CORE_H
#define MILU_ENGINE_OUT_OF_CORE_OUT_OF_CORE_H

#include "engine/dry_run.h"
#include "engine/spill_costs.h"
#include "mul/four_step.h"
#include "store/store.h"

struct out_of_core_setup {
    /* The inner engine gets the setup that this one is opened with, its capacity included. */
    engine_opener *open;
    struct spill_costs costs;

    const struct four_step_table *four_step; /* for products far too large for the inner engine */
    uint64_t four_step_bytes; /* host memory for those products; 0 for none of them */
    bool shares_memory;       /* they borrow it from the inner engine, if that has so much */
    uint64_t disk_budget;     /* stored transforms keep all files below this, where they can */
};

/* The store must outlive the engine. */
milu_status out_of_core_open(struct engine **engine, const struct engine_setup *setup,
                             const struct out_of_core_setup *config, struct store *store);

/* Whether an out-of-core engine has made a four-step product. */
bool out_of_core_used_four_step(const struct engine *engine);

/* The inner engine of one that has just been opened. Any other engine gives itself. */
struct engine *out_of_core_inner(struct engine *engine);

/* The next two take any engine but a distributed one, and leave a failure in its status. An
 * out-of-core engine on the same store shares the file itself and never changes it; any other
 * copies the limbs. */

/* A hold on a file with the number's limbs; NULL after a failure. */
struct blob *number_to_blob(struct store *store, struct engine *engine, struct number *number);

/* A new number with the file's limbs. */
struct number *number_from_blob(struct store *store, struct engine *engine, struct blob *blob);

#endif
