/* The back ends: how each opens its engine, what it costs, and what it can hold. The layers above
 * know them only through this table. */
#ifndef MILU_ENGINE_REGISTRY_H
#define MILU_ENGINE_REGISTRY_H

#include "engine/dry_run.h"
#include "engine/spill_costs.h"
#include "store/store.h"

struct four_step_table;

/* The memory of a device that has its own. */
struct device_memory {
    uint64_t free_bytes; /* that an engine may take */
    bool integrated;     /* it comes out of the host's after all, as on a Jetson */
};

struct backend {
    enum device_kind device;
    engine_opener *open;

    /* These two are NULL for a back end that works in host memory. The first starts the driver, and
     * the second gives the device's memory that an engine takes beside its capacity. */
    milu_status (*start)(struct context *context, struct device_memory *memory);
    uint64_t (*overhead)(const struct engine_setup *setup);

    /* Adapts the default thresholds. May be NULL. */
    void (*tune)(struct tuning *tuning);

    /* Costs */
    uint64_t (*useful_bytes)(uint64_t product_limbs); /* more capacity makes no run faster */
    uint64_t reserve_bytes;   /* of its own memory, that `start` has left out of the free bytes */
    double start_seconds;     /* to start and stop its driver */
    uint64_t driver_bytes;    /* the most host memory that the driver keeps once started */
    uint64_t untouched_bytes; /* and what it touches only once a run is under way */

    /* Limits */
    uint64_t product_limbs_max; /* a run with longer products must spill */
    uint64_t spill_bytes_min;   /* of the device's memory, in a run that spills */

    const struct four_step_table *four_step; /* for products far larger than its engine */
    struct spill_costs spill_costs;
};

/* NULL for a kind of device that does no long arithmetic. */
const struct backend *backend_of(enum device_kind device);

/* How an engine works on more than it can hold. Its numbers then go to the store. */
struct spill_setup {
    uint64_t four_step_bytes; /* host memory for four-step products; 0 for none of them */
    uint64_t disk_budget;     /* stored transforms keep all files below this, where they can */
};

/* The back end's engine, opened with the setup, inside an out-of-core one. The store must outlive
 * it. */
milu_status backend_open_spilling(struct engine **engine, const struct backend *backend,
                                  const struct engine_setup *setup, struct spill_setup spill,
                                  struct store *store);

/* How ranks share the numbers of an engine. All but the link must be the same on every rank. */
struct sharing_setup {
    struct link *link;
    uint64_t bytes;   /* of each rank's engine that the methods of a product may count on */
    uint64_t threads; /* that pieces and rows are sized for */
};

/* Puts an engine of the back end, which may spill, inside a distributed one. That takes it over,
 * even if it fails. */
milu_status backend_open_sharing(struct engine **engine, const struct backend *backend,
                                 struct sharing_setup sharing);

/* Whether an engine that spills has made a four-step product. */
bool backend_used_four_step(const struct engine *engine);

#endif
