#include <string.h>

#include "base/gmp_guarded.h"
#include "engine/distributed/state.h"

/* Nearly every carry ends within this many limbs. */
enum { CARRY_REACH = 8 };

uint64_t *local_address(struct distributed *dist, struct slice slice) {
    uint64_t *limbs = dist->local->table->address(dist->local, slice.number);
    return limbs ? limbs + slice.first : NULL;
}

struct number *local_create(struct distributed *dist, uint64_t limbs) {
    struct number *number = number_create(dist->local, limbs);
    if (dist->local->moved)
        number_store(dist->local, (struct slice){number, 0, 0}, dist->bounce);
    return number;
}

struct number *local_buffer(struct distributed *dist, uint64_t limbs, uint64_t workspace_bytes) {
    struct engine *local = dist->local;
    struct number *number = number_create(local, limbs);
    if (local->status == MILU_OK)
        local->status = local->table->reserve(local, number, workspace_bytes);
    return number;
}

static void copy_through_host(struct distributed *dist, struct slice to, struct slice from) {
    for (uint64_t done = 0; done < to.count; done += BOUNCE_LIMBS) {
        uint64_t count = word_min(BOUNCE_LIMBS, to.count - done);
        if (from.number)
            number_load(dist->local, dist->bounce,
                        (struct slice){from.number, from.first + done, count});
        else
            memset(dist->bounce, 0, count * sizeof *dist->bounce);
        number_store(dist->local, (struct slice){to.number, to.first + done, count}, dist->bounce);
    }
}

void local_copy(struct distributed *dist, struct slice to, struct slice from) {
    struct engine *local = dist->local;
    if (!to.count || !is_live(dist))
        return;
    uint64_t *target = local_address(dist, to);
    const uint64_t *source = from.number ? local_address(dist, from) : NULL;
    if (target && (source || !from.number))
        local->status =
            local->table->copy(local, strided_copy_of(target, source, to.count * sizeof *target));
    else if (target && is_on_host(dist))
        number_load(local, target, from);
    else if (source && is_on_host(dist))
        number_store(local, to, source);
    else
        copy_through_host(dist, to, from);
}

/* Adds the carry's lowest limb to a limb, and moves the rest down. */
static void add_step(uint64_t *limb, struct carry *carry) {
    uint64_t overflow = __builtin_add_overflow(*limb, carry->limb[0], limb);
    uint64_t sign = 0 - (carry->limb[CARRY_LIMBS - 1] >> 63);
    memmove(carry->limb, carry->limb + 1, (CARRY_LIMBS - 1) * sizeof *limb);
    carry->limb[CARRY_LIMBS - 1] = sign;
    mpn_add_1(carry->limb, carry->limb, CARRY_LIMBS, overflow);
}

struct carry local_add_carry(struct distributed *dist, struct slice to, struct carry carry) {
    for (uint64_t reach = CARRY_REACH; to.count && !mpn_zero_p(carry.limb, CARRY_LIMBS);
         reach = word_min(4 * reach, BOUNCE_LIMBS)) {
        struct slice low = {to.number, to.first, word_min(reach, to.count)};
        number_load(dist->local, dist->bounce, low);
        for (uint64_t i = 0; i < low.count; i++)
            add_step(&dist->bounce[i], &carry);
        number_store(dist->local, low, dist->bounce);
        to.first += low.count;
        to.count -= low.count;
    }
    return carry;
}

/* A card is waited for only once for many runs, unless a carry goes on past their lowest limbs. */
void local_add_carries(struct distributed *dist, struct slice runs, uint64_t count,
                       struct carry *carries) {
    enum { AT_ONCE = BOUNCE_LIMBS / CARRY_REACH, HEAD_BYTES = CARRY_REACH * sizeof(uint64_t) };
    struct engine *local = dist->local;
    uint64_t limbs = runs.count / count, pitch = limbs * sizeof(uint64_t);
    for (uint64_t first = 0; first < count && is_live(dist); first += AT_ONCE) {
        uint64_t *heads = local_address(dist, runs) + first * limbs;
        uint64_t some = word_min(AT_ONCE, count - first);
        local->status = local->table->copy(
            local, (struct strided_copy){dist->bounce, heads, HEAD_BYTES, some, HEAD_BYTES, pitch});
        if (engine_wait(local) != MILU_OK)
            return;
        for (uint64_t i = 0; i < some * CARRY_REACH; i++)
            add_step(&dist->bounce[i], &carries[first + i / CARRY_REACH]);
        local->status = local->table->copy(
            local, (struct strided_copy){heads, dist->bounce, HEAD_BYTES, some, pitch, HEAD_BYTES});
        engine_wait(local);
    }
    for (uint64_t run = 0; run < count; run++)
        carries[run] =
            local_add_carry(dist,
                            (struct slice){runs.number, runs.first + run * limbs + CARRY_REACH,
                                           limbs - CARRY_REACH},
                            carries[run]);
}

/* A dry engine is shown no loads, so a pass that reads is a store whose bytes change sides. */
void local_count_pass(struct distributed *dist, struct slice slice, bool writing) {
    struct traffic *moved = dist->local->moved, before = engine_tally(dist->local).moved;
    if (!slice.count || !dist->local->setup.dry)
        return;
    number_store(dist->local, slice, dist->bounce);
    if (moved && !writing) {
        moved->read += moved->written - before.written;
        moved->written = before.written;
    }
}
