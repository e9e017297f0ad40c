#include "engine/team.h"

#include <stdlib.h>

#include "base/os/memory_limit.h"

void engine_broadcast(struct engine *engine, void *data, size_t bytes, unsigned from) {
    if (engine_is_shared(engine) && engine_live(engine))
        engine->status =
            engine->link->table->broadcast(engine->link, engine->team, data, bytes, from);
}

bool engine_all(struct engine *engine, bool holds) {
    if (!engine_is_shared(engine) || !engine_live(engine))
        return holds;
    bool *all = malloc(engine->team.size * sizeof holds);
    engine->status =
        all ? engine->link->table->gather(engine->link, engine->team, all, &holds, sizeof holds)
            : memory_limit_refused(engine->setup.context, engine->team.size * sizeof holds);
    for (unsigned i = 0; i < engine->team.size && engine->status == MILU_OK; i++)
        holds &= all[i];
    free(all);
    return holds;
}

struct number *number_create_in(struct engine *engine, struct team team, uint64_t limbs) {
    struct number *number = number_create(engine, limbs);
    number->team = team;
    return number;
}

struct number *number_copy_to(struct engine *engine, struct team team, struct slice from) {
    struct number *copy = number_create_in(engine, team, from.count);
    number_sum_into(engine, copy, (struct addend){from, 1, 0}, addend_word(0, 0));
    return copy;
}

void number_collect(struct engine *engine, uint64_t *limbs, struct slice from) {
    struct team team = engine->team;
    struct number *copy = NULL;
    if (engine_is_shared(engine)) {
        copy = number_copy_to(engine, (struct team){team.first, 1}, from);
        from = slice_all(copy);
        engine->team = copy->team;
    }
    if (engine_leads(engine) && engine_live(engine))
        number_load(engine, limbs, from);
    engine->team = team;
    number_release(engine, copy);
}

struct number *number_part(struct engine *engine, struct number *number) {
    return engine->status == MILU_OK ? engine->table->part(engine, number) : NULL;
}
