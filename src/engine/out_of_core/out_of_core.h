/* An engine for more than another one can hold. Numbers stay in that inner engine while there is
 * room, and otherwise in a store: in files, or in host memory when the inner engine is a card. */
#ifndef MILU_ENGINE_OUT_OF_CORE_OUT_OF_CORE_H
#define MILU_ENGINE_OUT_OF_CORE_OUT_OF_CORE_H

#include "engine/dry_run.h"
#include "mul/four_step.h"
#include "store/store.h"

struct out_of_core_setup {
    /* The inner engine gets the setup that this one is opened with, its capacity included. */
    engine_opener *open;

    const struct four_step_table *four_step; /* for products far too large for the inner engine */
    uint64_t four_step_bytes;                /* host memory for multi-pass products */
    bool shares_memory; /* they take it from the inner engine, which is closed meanwhile */
    /* How many times slower they are than the inner engine would be. A product is cut into pieces
     * for the inner engine only while that costs less. */
    double four_step_slowdown;
    uint64_t transform_bytes; /* stored transforms stay below this where they can */
};

/* Numbers go to the store's pool if it has one. The store must outlive the engine. */
milu_status out_of_core_open(struct engine **engine, const struct engine_setup *setup,
                             const struct out_of_core_setup *config, struct store *store);

/* Whether a disk engine has made a multi-pass product. */
bool out_of_core_used_four_step(const struct engine *engine);

/* Both take any engine, and leave a failure in its status. A disk engine with files shares the very
 * file and never changes it; with any other engine the limbs are copied. */

/* A hold on a file with the number's limbs; NULL after a failure. */
struct blob *number_to_blob(struct store *store, struct engine *engine, struct number *number);

/* A new number with the file's limbs. */
struct number *number_from_blob(struct store *store, struct engine *engine, struct blob *blob);

#endif
