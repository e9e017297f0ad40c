/* From a plan to a workplace, live or dry. */
#include "run/plan/plan.h"

#include "engine/number.h"
#include "store/pages.h"

/* A run that has all its long numbers in files copies nothing for a checkpoint. */
static uint64_t checkpoint_parts(const struct plan *plan) {
    return plan->spills && !plan->store.pool_bytes ? 0 : plan->setup.tuning.checkpoint_parts;
}

static milu_status open_parts(const struct plan *plan, struct workplace *place, unsigned *damaged,
                              const struct checkpoint_job *job, bool dry) {
    struct engine_setup setup = plan->setup;
    struct store_setup files = plan->store, pool = plan->store;
    setup.dry = files.dry = pool.dry = dry;
    pool.folders.count = 0;
    if (!plan->spills_to_files)
        files.pool_bytes = 0;
    if (files.folders.count) {
        TRY(store_open(&place->store, &files));
        TRY(checkpoint_open(&place->checkpoint, damaged, place->store, job));
    }
    if (plan->spills && !plan->spills_to_files)
        TRY(store_open(&place->pool, &pool));
    TRY(plan->spills ? backend_open_spilling(&place->engine, plan->backend, &setup, plan->spill,
                                             place->pool ? place->pool : place->store)
                     : plan->backend->open(&place->engine, &setup));
    const struct plan_limits *limits = &plan->limits;
    if (files.folders.count)
        TRY(checkpoint_writer_open(&place->writer, place->checkpoint, place->engine, limits->link,
                                   checkpoint_parts(plan), plan->snapshot_limbs));
    struct sharing_setup sharing = {limits->link,
                                    limits->shared_bytes ? limits->shared_bytes : setup.capacity,
                                    limits->shared_threads};
    return limits->link ? backend_open_sharing(&place->engine, plan->backend, sharing) : MILU_OK;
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
    checkpoint_writer_close(workplace->writer);
    checkpoint_close(workplace->checkpoint);
    store_close(workplace->pool);
    store_close(workplace->store);
    *workplace = (struct workplace){0};
}

static uint64_t host_bytes_of(const struct workplace *place) {
    return place->engine->host_bytes + (place->store ? store_host_bytes(&place->store->setup) : 0) +
           (place->pool ? store_host_bytes(&place->pool->setup) : 0);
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

/* A dry run saves every checkpoint. One that passes some over may hold any three at once: the
 * draft, and two that share no file with it. */
static uint64_t files_bytes(const struct plan *plan, const struct workplace *place) {
    const uint64_t *largest = place->writer->largest_limbs;
    uint64_t page_bytes = checkpoint_parts(plan) ? PAGE_BYTES : 0;
    uint64_t kept = (largest[0] + largest[1]) / PAGE_LIMBS * page_bytes;
    return plan->spills_to_files
               ? with_margin(plan, place->store->peak) + kept
               : word_max(place->store->peak, kept + largest[2] / PAGE_LIMBS * page_bytes);
}

static void note_costs(struct plan *plan, const struct workplace *place) {
    plan->needs.sent_bytes = (uint64_t)place->engine->cost.sent_bytes;
    plan->needs.exchanges = (uint64_t)place->engine->cost.exchanges;
    if (!plan->backend->start)
        return;
    double disk_bytes = plan->spills_to_files ? (double)traffic_bytes(place->store->moved) : 0;
    plan->needs.bus_bytes = (uint64_t)place->engine->cost.bus_bytes;
    plan->needs.model_seconds =
        place->engine->cost.seconds + disk_bytes * plan->backend->spill_costs.disk_seconds;
}

milu_status plan_dry_run(struct plan *plan, uint64_t *host_bytes) {
    struct workplace place;
    TRY(open_dry(plan, &place));
    milu_status status = plan->program.dry_run(plan->program.self, &place);
    plan->offered_bytes = plan->setup.capacity;
    /* A rank may have nothing to hold. */
    plan->setup.capacity =
        word_max((place.engine->local ? place.engine->local : place.engine)->peak, ARENA_ALIGNMENT);
    *host_bytes = host_bytes_of(&place);
    note_costs(plan, &place);
    if (place.store) {
        plan->needs.disk_bytes = files_bytes(plan, &place) + SCRATCH_MANIFEST_BYTES;
        plan->needs.moved = place.store->moved;
        plan->file_bytes = place.store->largest;
        plan->files_peak_bytes = place.store->peak;
        plan->files = place.store->files_peak;
        plan->checkpoint_limbs = place.writer->largest_limbs[0];
    }
    if (place.pool)
        plan->store.pool_bytes = with_margin(plan, place.pool->pool_peak + 1);
    if (plan->spills && !backend_used_four_step(place.engine))
        plan->spill.four_step_bytes = 0;
    workplace_close(&place);
    return status;
}
