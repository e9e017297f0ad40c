/* The engine cases, over an inner engine that holds few of their numbers. */
#include "engine/cpu/cpu.h"
#include "engine/out_of_core/out_of_core.h"
#include "mul/cpu/ntt/four_step.h"
#include "store/scratch.h"
#include "support/attempt.h"
#include "support/engine_cases.h"
#include "support/folder.h"

static struct store *store; /* of the latest engine */
static uint64_t seed = 5, engines;

static void close_store(void) {
    if (store)
        scratch_leave(store);
    store_close(store);
}

static milu_status open_layered(struct engine **engine, const struct engine_setup *setup,
                                bool pooled) {
    close_store();
    struct folders folders = {.count = (unsigned)random_between(&seed, 1, 3),
                              .paths = {"a", "b", "c"}};
    struct striping striping = {.count = folders.count};
    for (unsigned i = 0; i < folders.count; i++)
        striping.pages[i] = random_between(&seed, i == 0, 9);
    TRY(store_open(&store, &(struct store_setup){
                               .context = setup->context,
                               .folders = folders,
                               .striping = striping,
                               .pool_bytes = pooled ? 4096 * random_size(&seed, 100, 16000) : 0,
                               .transfer_bytes = 4096 * random_between(&seed, 1, 9)}));
    TRY(scratch_claim(store, "cases"));
    struct engine_setup small = *setup;
    small.capacity = 4096 * random_size(&seed, 128, 256) + (random_word(&seed) % 4 ? 0 : 1 << 20);
    if (small.capacity <= 1 << 20) /* each thread needs room for its leaves */
        small.context->threads = 1;
    struct out_of_core_setup disk = {
        .open = cpu_engine_open,
        .four_step = &four_step_cpu,
        .four_step_bytes = 4096 * random_size(&seed, 400, 2000),
        .shares_memory = !pooled,
        .costs = {.four_step_slowdown = random_word(&seed) % 2 ? 0 : 100, .limb_bytes_min = 8},
        .disk_budget = random_size(&seed, 1 << 18, 1 << 24)};
    if (disk.shares_memory && engines++ % 3 == 1) /* the four-step then borrows its memory */
        disk.four_step_bytes = small.capacity = UINT64_C(4096) * 400;
    return out_of_core_open(engine, &small, &disk, store);
}

static milu_status open_on_files(struct engine **engine, const struct engine_setup *setup) {
    return open_layered(engine, setup, false);
}

static milu_status open_on_a_pool(struct engine **engine, const struct engine_setup *setup) {
    return open_layered(engine, setup, true);
}

int main(void) {
    void *path;
    if (folder_enter(&path) != 0)
        return 1;
    int failures = engine_cases_run(&(struct engine_subject){
                       "files", open_on_files, scaled(20000, 120000), scaled(1, 6), true}) +
                   engine_cases_run(&(struct engine_subject){
                       "pool", open_on_a_pool, scaled(20000, 120000), scaled(1, 3), true});
    close_store();
    folder_remove("a");
    folder_remove("b");
    folder_remove("c");
    failures += spill_count_files(".");
    return folder_leave(&path) || failures;
}
