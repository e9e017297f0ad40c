/* A side of an exchange goes to the link as it lies, if the link can reach it there. Otherwise it
 * is *staged*: packed into host memory before it is sent, or unpacked from there on arrival. */
#include <stdlib.h>

#include "base/os/mapping.h"
#include "engine/distributed/state.h"

static void fail(struct distributed *dist, milu_status status) {
    if (dist->local->status == MILU_OK)
        dist->local->status = status;
}

static bool grow(struct distributed *dist, struct side *side) {
    size_t room = 2 * side->room + 64;
    struct segment *segments = realloc(side->segments, room * sizeof *segments);
    side->segments = segments ? segments : side->segments;
    struct parcel *parcels = realloc(side->parcels, room * sizeof *parcels);
    side->parcels = parcels ? parcels : side->parcels;
    if (segments && parcels)
        side->room = room;
    else
        fail(dist, memory_limit_refused(dist->engine.setup.context, room * sizeof *segments));
    return segments && parcels;
}

static bool continues(const struct segment *segment, unsigned peer, struct slice slice) {
    return segment->peer == peer && segment->slice.number == slice.number &&
           segment->slice.first + segment->slice.count == slice.first;
}

void exchange_add(struct distributed *dist, unsigned slot, enum direction direction, unsigned peer,
                  struct slice slice) {
    struct side *side = &dist->exchange[slot].side[direction];
    if (!slice.count || !is_live(dist))
        return;
    if (side->count && continues(&side->segments[side->count - 1], peer, slice))
        side->segments[side->count - 1].slice.count += slice.count;
    else if (side->count < side->room || grow(dist, side))
        side->segments[side->count++] = (struct segment){peer, slice};
}

/* Between processes, what a rank has for itself does not go through the link. */
static bool stays(const struct distributed *dist, const struct segment *segment) {
    return segment->peer == own_rank(dist) && !dist->engine.link->in_process;
}

static struct segment *own_segments(const struct distributed *dist, const struct side *side,
                                    size_t *count) {
    size_t first = 0;
    while (first < side->count && !stays(dist, &side->segments[first]))
        first++;
    for (*count = 0; first + *count < side->count; ++*count)
        if (!stays(dist, &side->segments[first + *count]))
            break;
    return side->segments + first;
}

static void copy_own_segments(struct distributed *dist, const struct exchange *exchange) {
    size_t count, ignored;
    const struct segment *to = own_segments(dist, &exchange->side[RECEIVE], &count);
    const struct segment *from = own_segments(dist, &exchange->side[SEND], &ignored);
    for (uint64_t filled = 0, taken = 0; count;) {
        uint64_t limbs = word_min(to->slice.count - filled, from->slice.count - taken);
        local_copy(dist, (struct slice){to->slice.number, to->slice.first + filled, limbs},
                   (struct slice){from->slice.number, from->slice.first + taken, limbs});
        filled = filled + limbs < to->slice.count ? filled + limbs : 0;
        taken = taken + limbs < from->slice.count ? taken + limbs : 0;
        count -= !filled;
        to += !filled;
        from += !taken;
    }
}

/* Decides whether a side is staged, and returns its limbs for the link. */
static uint64_t survey(struct distributed *dist, struct side *side) {
    bool in_process = dist->engine.link->in_process;
    const struct segment *first = NULL, *before = NULL;
    uint64_t limbs = 0;
    side->is_staged = !in_process && !is_on_host(dist);
    for (const struct segment *each = side->segments; each < side->segments + side->count; each++) {
        if (stays(dist, each))
            continue;
        first = first ? first : each;
        limbs += each->slice.count;
        side->is_staged |= !local_address(dist, each->slice);
        if (before && !in_process)
            side->is_staged |= each->peer == before->peer ||
                               each->slice.number != first->slice.number ||
                               each->slice.first < before->slice.first ||
                               each->slice.first - first->slice.first > INT32_MAX / 2;
        before = each;
    }
    return limbs;
}

static void provide_staging(struct distributed *dist, struct exchange *exchange, uint64_t limbs) {
    if (limbs <= exchange->staging_limbs)
        return;
    host_unmap(exchange->staging, exchange->staging_limbs * sizeof(uint64_t));
    exchange->staging = NULL;
    exchange->staging_limbs = limbs;
    fail(dist, host_map(dist->engine.setup.context, (void **)&exchange->staging,
                        limbs * sizeof(uint64_t)));
}

static struct parcels parcels_of(struct distributed *dist, struct side *side, uint64_t *staging) {
    struct parcels parcels = {side->parcels, 0};
    for (const struct segment *each = side->segments; each < side->segments + side->count; each++) {
        if (stays(dist, each))
            continue;
        if (side->is_staged && parcels.count && parcels.of[parcels.count - 1].peer == each->peer)
            parcels.of[parcels.count - 1].count += each->slice.count;
        else
            parcels.of[parcels.count++] = (struct parcel){
                each->peer, side->is_staged ? staging : local_address(dist, each->slice),
                each->slice.count};
        staging += side->is_staged ? each->slice.count : 0;
    }
    return parcels;
}

/* Packs or unpacks a side, if it is staged. */
static void stage(struct distributed *dist, const struct side *side, struct parcels parcels,
                  enum direction direction) {
    if (!side->is_staged || !parcels.count)
        return;
    uint64_t *staging = parcels.of->limbs;
    engine_mark(dist->local);
    for (const struct segment *each = side->segments; each < side->segments + side->count; each++)
        if (!stays(dist, each)) {
            number_transfer(dist->local, each->slice, staging, direction == SEND);
            staging += each->slice.count;
        }
    engine_transferred(dist->local);
}

static milu_status copy_parcels(void *self, struct strided_copy copy) {
    struct engine *local = self;
    return local->table->copy(local, copy);
}

/* Even after a cancellation, since the sender may then free what is being read. */
static milu_status await_parcels(void *self) {
    struct engine *local = self;
    return local->table->wait(local);
}

void exchange_start(struct distributed *dist, unsigned slot) {
    struct exchange *exchange = &dist->exchange[slot];
    struct side *sends = &exchange->side[SEND], *receives = &exchange->side[RECEIVE];
    struct link *link = dist->engine.link;
    if (!is_live(dist))
        return;
    uint64_t sent = survey(dist, sends), received = survey(dist, receives);
    uint64_t packed = sends->is_staged ? sent : 0;
    provide_staging(dist, exchange, packed + (receives->is_staged ? received : 0));
    if (!is_live(dist))
        return;
    exchange->linked = (struct link_exchange){
        dist->engine.team,
        parcels_of(dist, sends, exchange->staging),
        parcels_of(dist, receives, packed ? exchange->staging + packed : exchange->staging),
        copy_parcels,
        await_parcels,
        dist->local};
    stage(dist, sends, exchange->linked.sends, SEND);
    if (engine_wait(dist->local) != MILU_OK)
        return;
    for (const struct segment *each = sends->segments; each < sends->segments + sends->count;
         each++)
        if (each->peer != own_rank(dist))
            dist->engine.cost.sent_bytes += (double)each->slice.count * sizeof(uint64_t);
    dist->engine.cost.exchanges++;
    fail(dist, link->table->start(link, slot, &exchange->linked));
    exchange->is_under_way = true;
    copy_own_segments(dist, exchange);
}

void exchange_finish(struct distributed *dist, unsigned slot) {
    struct exchange *exchange = &dist->exchange[slot];
    struct link *link = dist->engine.link;
    if (!is_live(dist)) {
        link->table->abandon(link); /* before the numbers in it are released */
        return;
    }
    if (exchange->is_under_way) {
        fail(dist, link->table->finish(link, slot));
        stage(dist, &exchange->side[RECEIVE], exchange->linked.receives, RECEIVE);
    }
    exchange->is_under_way = false;
    exchange->side[SEND].count = exchange->side[RECEIVE].count = 0;
}

void exchange_count(struct distributed *dist, uint64_t exchanges, uint64_t limbs, uint64_t most) {
    struct engine *engine = &dist->engine;
    double bytes = (double)limbs * sizeof(uint64_t);
    engine_charge(engine, (struct engine_cost){bytes * dist->backend->spill_costs.bus_seconds,
                                               bytes, bytes, (double)exchanges});
    uint64_t staging_bytes = UINT64_C(2) * LINK_SLOTS * most * sizeof(uint64_t);
    if (staging_bytes > dist->staging_bytes && (!engine->link->in_process || dist->local->moved)) {
        engine->host_bytes += staging_bytes - dist->staging_bytes;
        dist->staging_bytes = staging_bytes;
    }
}

void exchange_gather(struct distributed *dist, const void *own, size_t bytes) {
    struct link *link = dist->engine.link;
    dist->engine.cost.exchanges++;
    if (is_live(dist))
        fail(dist, link->table->gather(link, dist->engine.team, dist->gathered, own, bytes));
}

bool exchange_close(struct distributed *dist) {
    struct link *link = dist->engine.link;
    if (!dist->engine.setup.dry && !link->table->abandon(link))
        return false;
    for (struct exchange *each = dist->exchange; each < dist->exchange + LINK_SLOTS; each++) {
        host_unmap(each->staging, each->staging_limbs * sizeof(uint64_t));
        for (struct side *side = each->side; side < each->side + 2; side++) {
            free(side->segments);
            free(side->parcels);
        }
    }
    return true;
}
