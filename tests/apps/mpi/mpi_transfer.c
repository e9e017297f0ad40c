/* Rank 1 sends rank 0 a number longer than an MPI count can say. */
#include <inttypes.h>
#include <stdio.h>

#include "apps/mpi/ranks.h"
#include "base/hash61.h"
#include "engine/cpu/cpu.h"

#define LIMBS (UINT64_C(9) << 25)
#define WORD UINT64_C(0x123456789abcdef)

static milu_status transfer(struct world *world, struct engine *engine) {
    struct distributed_worker worker = rank_worker(world, &(struct partition){0}, NULL);
    if (world->rank > 0) {
        /* B^LIMBS - WORD B^(LIMBS / 2): the pieces differ, and the last is not empty. */
        struct number *number =
            number_difference(engine, LIMBS, addend_word(0, 0), addend_word(WORD, LIMBS / 2));
        link_send_number(engine, &worker.link, 0, number);
        TRY(engine->status);
        return world_receive(world, 0, TAG_ORDER, NULL, 0);
    }
    struct number *number = number_create(engine, LIMBS);
    link_receive_number(engine, &worker.link, 1, number);
    uint64_t residue = number_residue(engine, number);
    TRY(engine->status);
    if (residue != hash61_subtract(hash61_shift(1, 64 * LIMBS), hash61_shift(WORD, 32 * LIMBS)))
        return MILU_WRONG;
    printf("%" PRIu64 " bytes arrived whole\n", 8 * LIMBS);
    return MILU_OK;
}

int main(int argc, char **argv) {
    struct context context;
    struct world world;
    struct engine *engine;
    context_init(&context);
    world_init(&world, &context, &argc, &argv);
    struct engine_setup setup = {.context = &context,
                                 .tuning = tuning_default(context.isa),
                                 .product_limbs = 256,
                                 .capacity = 8 * LIMBS + (1 << 20)};
    milu_status status = cpu_engine_open(&engine, &setup);
    if (status == MILU_OK)
        status = transfer(&world, engine);
    engine_close(engine);
    return world_end(&world, status, status != MILU_OK);
}
