/* What a program needs to know of an engine whose numbers are cut among ranks.
 *
 * Every rank runs the same program. Each call of engine/number.h is made by all the ranks of
 * engine->team, on numbers of that team or of teams inside it, and gives them all the same values.
 * A program may set engine->team to the half that its rank is in, so that the two halves work on
 * different things. A team of one rank talks to nobody.
 *
 * The functions here take any other engine too, as a team of one. */
#ifndef MILU_ENGINE_TEAM_H
#define MILU_ENGINE_TEAM_H

#include "engine/number.h"

/* A number's limbs as nearly equal *parts*, one for each of some ranks, the lowest first. */
struct partition {
    struct team ranks;
    uint64_t limbs;
};

/* A short number has fewer parts than its team has ranks. */
static inline struct partition partition_of(const struct engine *engine,
                                            const struct number *number) {
    uint64_t parts = engine->link ? number->limbs / engine->setup.tuning.part_limbs : 1;
    return (struct partition){
        {number->team.first, (unsigned)word_max(1, word_min(parts, number->team.size))},
        number->limbs};
}

/* The first limb of a rank's part, which ends where that of the next rank starts. Takes any rank.
 */
static inline uint64_t partition_start(struct partition partition, unsigned rank) {
    uint64_t index = word_min(sub_saturating(rank, partition.ranks.first), partition.ranks.size);
    return index ? (uint64_t)((uint128)partition.limbs * index / partition.ranks.size) : 0;
}

static inline unsigned partition_owner(struct partition partition, uint64_t limb) {
    return partition.ranks.first +
           (unsigned)((((uint128)limb + 1) * partition.ranks.size - 1) / partition.limbs);
}

static inline unsigned engine_rank(const struct engine *engine) {
    return link_rank(engine->link);
}

static inline bool engine_is_shared(const struct engine *engine) {
    return engine->team.size > 1;
}

/* Whether this is the first rank of its team. */
static inline bool engine_leads(const struct engine *engine) {
    return engine_rank(engine) == engine->team.first;
}

/* Gives the team the bytes of one of its ranks. A dry or failed engine leaves them as they are. */
void engine_broadcast(struct engine *engine, void *data, size_t bytes, unsigned from);

/* Whether something holds on every rank of the team. A dry or failed engine asks no other. */
bool engine_all(struct engine *engine, bool holds);

/* A new number of a team inside the present one. On a rank outside that team, it also serves as
 * the handle for a number of that length which the team has made by itself. */
struct number *number_create_in(struct engine *engine, struct team team, uint64_t limbs);

/* A copy of a number for a team inside the present one. Needs an engine that has a link. */
struct number *number_copy_to(struct engine *engine, struct team team, struct slice from);

/* As number_load, but only the team's first rank receives the limbs, and only if the engine is
 * live. */
void number_collect(struct engine *engine, uint64_t *limbs, struct slice from);

/* This rank's part as a number of engine->local, which may have more limbs above it; NULL if it has
 * none. Needs an engine that has a link. */
struct number *number_part(struct engine *engine, struct number *number);

#endif
