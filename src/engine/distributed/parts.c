/* Moving parts between ranks, and sums. Each rank adds up its own part of a sum, and then hands
 * what that carries out to the next rank. */

#include "base/gmp_guarded.h"
#include "engine/distributed/state.h"

/* Hold the carry of a sum or difference of two multiples, with its sign. */
enum { SUM_CARRY_LIMBS = 2 };

static struct number **part_of(struct distributed *dist, const struct number *number) {
    return &dist->part[number - dist->engine.numbers];
}

struct slice part_slice(struct distributed *dist, struct number *number, struct span span) {
    struct span own = span_of_part(partition_of(&dist->engine, number), own_rank(dist));
    span = span_within(span, own);
    if (!span_limbs(span))
        return (struct slice){0};
    struct number **part = part_of(dist, number);
    if (!*part)
        *part = local_create(dist, span_limbs(own));
    return (struct slice){*part, span.first - own.first, span_limbs(span)};
}

void part_set(struct distributed *dist, struct number *number, struct number *local) {
    number_release(dist->local, *part_of(dist, number));
    *part_of(dist, number) = local;
}

/* Limbs on their way from one partition to another. Its spans count from the first of them. */
struct move {
    struct partition partition[2]; /* by direction */
    uint64_t first[2], count;
};

static struct span moved_by(const struct move *move, enum direction direction, unsigned rank) {
    struct span part = span_of_part(move->partition[direction], rank);
    uint64_t first = move->first[direction];
    part = span_within(part, (struct span){first, first + move->count});
    return (struct span){part.first - first, part.last - first};
}

static bool crosses_ranks(const struct move *move, struct team team) {
    for (unsigned rank = team.first; team_has(team, rank); rank++) {
        struct span sent = moved_by(move, SEND, rank);
        if (span_limbs(span_within(sent, moved_by(move, RECEIVE, rank))) < span_limbs(sent))
            return true;
    }
    return false;
}

/* The given stretch of what this rank has for each peer, or gets from it. `own` has all of that. */
static void add_segments(struct distributed *dist, const struct move *move,
                         enum direction direction, struct slice own, struct span stretch) {
    struct span span = moved_by(move, direction, own_rank(dist));
    enum direction other = direction == SEND ? RECEIVE : SEND;
    for (uint64_t at = span.first; at < span.last;) {
        unsigned peer = partition_owner(move->partition[other], move->first[other] + at);
        struct span shared = span_within(span, moved_by(move, other, peer));
        struct span now = span_within(shared, (struct span){at + stretch.first, at + stretch.last});
        if (peer != own_rank(dist))
            exchange_add(
                dist, 0, direction, peer,
                (struct slice){own.number, own.first + now.first - span.first, span_limbs(now)});
        at = shared.last;
    }
}

/* In rounds, in each of which a rank's peers share one piece. */
static void exchange_parts(struct distributed *dist, const struct move *move, struct slice from,
                           struct slice to, uint64_t kept) {
    uint64_t longest[2];
    for (unsigned i = 0; i < 2; i++)
        longest[i] = word_min(ceil_div(move->partition[i].limbs, move->partition[i].ranks.size),
                              move->count);
    uint64_t pair = word_min(longest[SEND], longest[RECEIVE]);
    uint64_t peers =
        word_max(move->partition[SEND].ranks.size, move->partition[RECEIVE].ranks.size);
    peers = word_min(peers, word_max(longest[SEND], longest[RECEIVE]) / pair + 2);
    uint64_t step = ceil_div(dist->piece_limbs, peers);
    if (dist->engine.setup.dry)
        exchange_count(dist, ceil_div(pair, step), from.count - kept,
                       word_min(dist->piece_limbs, word_max(from.count, to.count)));
    for (uint64_t done = 0; done < pair && is_live(dist); done += step) {
        add_segments(dist, move, SEND, from, (struct span){done, done + step});
        add_segments(dist, move, RECEIVE, to, (struct span){done, done + step});
        exchange_start(dist, 0);
        exchange_finish(dist, 0);
    }
}

struct slice part_fetch(struct distributed *dist, struct slice from, struct partition to,
                        uint64_t at) {
    struct move move = {{partition_of(&dist->engine, from.number), to},
                        {from.first, at},
                        word_min(from.count, sub_saturating(to.limbs, at))};
    struct span had = moved_by(&move, SEND, own_rank(dist));
    struct span wanted = moved_by(&move, RECEIVE, own_rank(dist));
    struct span kept = span_within(had, wanted);
    struct slice source =
        part_slice(dist, from.number, (struct span){from.first, from.first + move.count});
    struct slice fetched = {0};
    if (span_limbs(kept) < span_limbs(wanted)) {
        fetched = slice_all(local_create(dist, span_limbs(wanted)));
        local_count_pass(dist, fetched, true);
    }
    struct slice keeps = {source.number, source.first + kept.first - had.first, span_limbs(kept)};
    if (fetched.number)
        local_copy(dist, (struct slice){fetched.number, kept.first - wanted.first, keeps.count},
                   keeps);
    if (crosses_ranks(&move, dist->engine.team))
        exchange_parts(dist, &move, source, fetched, keeps.count);
    if (fetched.number || !keeps.count)
        return fetched;
    number_hold(keeps.number);
    return keeps;
}

/* A carry passes through a whole part only if that is all ones or all zeros. So there are two
 * rounds as a rule, as for a scan, and at most one for each part. */
void part_pass_carries(struct distributed *dist, struct number *number, struct carry out) {
    struct team ranks = partition_of(&dist->engine, number).ranks;
    const struct carry *carries = dist->gathered + (ranks.first - dist->engine.team.first);
    unsigned index = own_rank(dist) - ranks.first;
    while (ranks.size > 1) {
        exchange_gather(dist, &out, sizeof out);
        if (!is_live(dist) ||
            mpn_zero_p(carries->limb, gmp_length((uint64_t)(ranks.size - 1) * CARRY_LIMBS)))
            return;
        out = (struct carry){0};
        if (index > 0 && index < ranks.size)
            out = local_add_carry(dist, part_slice(dist, number, (struct span){0, number->limbs}),
                                  carries[index - 1]);
    }
}

/* The addend as far as it lies in this rank's part of the result, from the start of that. */
static struct addend own_addend(struct distributed *dist, struct addend addend,
                                struct partition result) {
    struct span own = span_of_part(result, own_rank(dist));
    if (!addend.value.count || !addend.word)
        return addend_word(0, 0);
    if (addend.value.number)
        addend.value = part_fetch(dist, addend.value, result, addend.shift);
    else if (addend.shift < own.first || addend.shift >= own.last)
        addend.value.count = 0;
    addend.shift = sub_saturating(addend.shift, own.first);
    return addend.value.count ? addend : addend_word(0, 0);
}

static bool is_just(struct addend addend, uint64_t limbs) {
    return addend.word == 1 && !addend.shift && addend.value.number &&
           addend.value.count == limbs && addend.value.number->limbs == limbs &&
           addend.value.number->holders == 1;
}

milu_status distributed_combine(struct engine *engine, struct number *result, struct addend a,
                                struct addend b, bool subtract) {
    struct distributed *dist = (struct distributed *)engine;
    struct partition partition = partition_of(engine, result);
    uint64_t limbs = span_limbs(span_of_part(partition, own_rank(dist)));
    bool can_carry = partition.ranks.size > 1 && (a.word > 1 || b.word);
    a = own_addend(dist, a, partition);
    b = own_addend(dist, b, partition);
    struct number *sum = NULL;
    struct carry out = {0};
    if (!can_carry && !b.word && is_just(a, limbs))
        sum = number_hold(a.value.number); /* a copy that the fetch has made */
    else if (limbs)
        sum = (subtract ? number_difference
                        : number_sum)(dist->local, limbs + (can_carry ? SUM_CARRY_LIMBS : 0), a, b);
    if (sum && can_carry) {
        number_load(dist->local, out.limb, slice_top(sum, SUM_CARRY_LIMBS));
        for (unsigned i = SUM_CARRY_LIMBS; i < CARRY_LIMBS; i++)
            out.limb[i] = 0 - (out.limb[i - 1] >> 63);
    }
    number_release(dist->local, a.value.number);
    number_release(dist->local, b.value.number);
    part_set(dist, result, sum);
    if (can_carry)
        part_pass_carries(dist, result, out);
    return distributed_status(dist);
}
