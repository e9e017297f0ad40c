/* What a back end's numbers cost outside its engine. With the seconds that a dry engine adds up,
 * this decides how a product that does not fit is made. */
#ifndef MILU_ENGINE_SPILL_COSTS_H
#define MILU_ENGINE_SPILL_COSTS_H

#include "engine/engine.h"

struct spill_costs {
    /* Seconds for a byte: over the bus, through a pass of the host's threads, and on a disk. */
    double bus_seconds, host_seconds, disk_seconds;
    double four_step_slowdown; /* of its arithmetic, against a product in the engine */
    uint64_t limb_bytes_min;   /* of the capacity, for each limb of a product's cyclic_length */
};

/* The setup of the engine inside one that spills. */
static inline struct engine_setup spill_inner_setup(struct engine_setup setup,
                                                    const struct spill_costs *costs) {
    setup.product_limbs = word_min(setup.product_limbs, setup.capacity / costs->limb_bytes_min);
    return setup;
}

#endif
