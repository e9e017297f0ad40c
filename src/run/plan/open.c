/* From a plan to a workplace, live or dry. */
#include "run/plan/plan.h"

#include "engine/number.h"

static milu_status open_parts(const struct plan *plan, struct workplace *place, unsigned *damaged,
                              const struct checkpoint_job *job, bool dry) {
    struct engine_setup setup = plan->setup;
    struct store_setup store = plan->store;
    setup.dry = store.dry = dry;
    if (store.path || plan->spills)
        TRY(store_open(&place->store, &store));
    if (store.path)
        TRY(checkpoint_open(&place->checkpoint, damaged, place->store, job));
    if (plan->spills)
        return backend_open_spilling(&place->engine, plan->backend, &setup, plan->spill,
                                     place->store);
    return plan->backend->open(&place->engine, &setup);
}

static milu_status open_all(const struct plan *plan, struct workplace *place, unsigned *damaged,
                            const struct checkpoint_job *job, bool dry) {
    *place = (struct workplace){0};
    milu_status status = open_parts(plan, place, damaged, job, dry);
    if (status != MILU_OK)
        workplace_close(place);
    return status;
}

milu_status plan_open(const struct plan *plan, struct workplace *workplace, unsigned *damaged,
                      const struct checkpoint_job *job) {
    return open_all(plan, workplace, damaged, job, false);
}

static milu_status open_dry(const struct plan *plan, struct workplace *place) {
    return open_all(plan, place, &(unsigned){0}, &(struct checkpoint_job){0}, true);
}

void workplace_close(struct workplace *workplace) {
    engine_close(workplace->engine);
    checkpoint_close(workplace->checkpoint);
    store_close(workplace->store);
    *workplace = (struct workplace){0};
}

static uint64_t host_bytes_of(const struct workplace *place) {
    return place->engine->host_bytes + (place->store ? store_host_bytes(&place->store->setup) : 0);
}

milu_status plan_host_bytes(const struct plan *plan, uint64_t *bytes) {
    struct workplace place;
    TRY(open_dry(plan, &place));
    *bytes = host_bytes_of(&place);
    workplace_close(&place);
    return MILU_OK;
}

/* A dry run passes over repeated subtrees, so what it finds of a spilling engine is close but not
 * exact. */
static uint64_t with_margin(const struct plan *plan, uint64_t bytes) {
    return plan->spills ? word_round_up(bytes + bytes / 32, 4096) : bytes;
}

milu_status plan_dry_run(struct plan *plan, uint64_t *host_bytes) {
    struct workplace place;
    TRY(open_dry(plan, &place));
    milu_status status = plan->program.dry_run(plan->program.self, &place);
    plan->setup.capacity = place.engine->peak;
    *host_bytes = host_bytes_of(&place);
    if (plan->store.path) {
        plan->needs.disk_bytes = with_margin(plan, place.store->peak) + SCRATCH_MANIFEST_BYTES;
        plan->needs.moved_bytes = place.store->moved;
        plan->file_bytes = place.store->largest;
    }
    if (plan->store.pool_bytes)
        plan->store.pool_bytes = with_margin(plan, place.store->pool_peak + 1);
    if (plan->spills && !backend_used_four_step(place.engine))
        plan->spill.four_step_bytes = 0;
    workplace_close(&place);
    return status;
}
