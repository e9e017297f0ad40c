#include "engine/registry.h"

#include <stddef.h>

#include "engine/cpu/cpu.h"
#include "engine/distributed/distributed.h"
#include "engine/gpu/cuda/cuda.h"
#include "engine/out_of_core/out_of_core.h"

static const struct backend *const backends[] = {&cpu_backend, &cuda_backend};

const struct backend *backend_of(enum device_kind device) {
    for (size_t i = 0; i < sizeof backends / sizeof(const struct backend *); i++)
        if (backends[i]->device == device)
            return backends[i];
    return NULL;
}

milu_status backend_open_spilling(struct engine **engine, const struct backend *backend,
                                  const struct engine_setup *setup, struct spill_setup spill,
                                  struct store *store) {
    struct out_of_core_setup config = {
        .open = backend->open,
        .costs = backend->spill_costs,
        .four_step = backend->four_step,
        .four_step_bytes = spill.four_step_bytes,
        .shares_memory = !backend->start,
        .disk_budget = spill.disk_budget,
    };
    return out_of_core_open(engine, setup, &config, store);
}

milu_status backend_open_sharing(struct engine **engine, const struct backend *backend,
                                 struct sharing_setup sharing) {
    return distributed_open(engine, *engine, backend, sharing);
}

bool backend_used_four_step(const struct engine *engine) {
    return out_of_core_used_four_step(engine->local ? engine->local : engine);
}
