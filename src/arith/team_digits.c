/* A team splits nodes together until it can deal them evenly to its halves, and so on down to
 * single ranks. Each of those converts its nodes alone, and keeps the digits as a number of eight
 * to a limb, its *text*. The first rank then fetches the texts in order, a piece at a time. */
#include "arith/team_digits.h"

#include <stdlib.h>
#include <string.h>

#include "arith/radix_tree.h"
#include "base/os/memory_limit.h"
#include "engine/team.h"

/* Nodes are dealt once no half gets more than one part in this many above its share. */
enum { EVEN_WITHIN = 7, NODES_MAX = 32 };

/* Neighbours of one level. */
struct nodes {
    unsigned level, count;
    struct number *of[NODES_MAX];
};

struct team_conversion {
    struct conversion conversion;
    struct number *text;
    uint64_t digits, stored; /* of the text: in all, and so far */

    /* Host memory for the digits of one node, or for one piece of a text. */
    uint64_t *buffer;
    uint64_t buffer_limbs, waiting; /* digits */
};

static unsigned lower_share(unsigned count, struct team team) {
    return (count * team_half(team, 0).size + team.size / 2) / team.size;
}

static bool deal_evenly(unsigned count, struct team team) {
    unsigned shares[] = {lower_share(count, team), count - lower_share(count, team)};
    for (unsigned side = 0; side < 2; side++)
        if (EVEN_WITHIN * shares[side] * team.size >
            (EVEN_WITHIN + 1) * count * team_half(team, side).size)
            return false;
    return true;
}

static void split_all(struct conversion *conversion, struct nodes *nodes) {
    for (unsigned i = nodes->count; i-- > 0;)
        conversion_split(conversion, &nodes->of[2 * i], nodes->of[i], nodes->level);
    nodes->count *= 2;
    conversion_trim(conversion, --nodes->level);
}

/* Gives a half of the team a copy of the number. Returns that, or NULL on the other half. */
static struct number *hand_down(struct engine *engine, struct number *number, unsigned side) {
    struct team half = team_half(engine->team, side);
    struct number *copy = number_copy_to(engine, half, slice_all(number));
    if (team_has(half, engine_rank(engine)))
        return copy;
    number_release(engine, copy);
    return NULL;
}

/* Leaves this rank in its half of the team, with that half's nodes and all the powers. */
static void deal(struct conversion *conversion, struct nodes *nodes) {
    struct engine *engine = conversion->engine;
    unsigned count = nodes->count, lower = lower_share(count, engine->team);
    unsigned side = !team_has(team_half(engine->team, 0), engine_rank(engine));
    nodes->count = 0;
    for (unsigned i = 0; i < count; i++) {
        struct number *node = nodes->of[i], *copy = hand_down(engine, node, i >= lower);
        number_release(engine, node);
        if (copy)
            nodes->of[nodes->count++] = copy;
    }
    for (unsigned level = 0; level < conversion->levels; level++) {
        struct number *power = conversion->tree.power[level];
        struct number *copies[] = {hand_down(engine, power, 0), hand_down(engine, power, 1)};
        conversion->tree.power[level] = copies[side];
        number_release(engine, power);
    }
    conversion->done += side * lower * (conversion->tree.leaf_digits << nodes->level);
    engine->team = team_half(engine->team, side);
}

static milu_status buffer_digits(void *self, char *digits, uint64_t count) {
    struct team_conversion *team = self;
    count = word_min(count, team->digits - team->stored - team->waiting);
    memcpy((char *)team->buffer + team->waiting, digits, count);
    team->waiting += count;
    return MILU_OK;
}

/* An engine may not be called while it streams, so the digits wait in the buffer. Those that do not
 * fill a limb wait for the next node, if there is one. */
static void add_to_text(struct conversion *conversion, struct number *node, unsigned level) {
    struct team_conversion *team = (struct team_conversion *)conversion;
    struct engine *engine = conversion->engine;
    number_convert(engine, &(struct digit_stream){buffer_digits, team}, node, &conversion->tree,
                   level);
    if (engine_wait(engine) != MILU_OK || engine->setup.dry)
        return;
    bool is_last = team->stored + team->waiting == team->digits;
    uint64_t limbs = is_last ? ceil_div(team->waiting, 8) : team->waiting / 8;
    memset((char *)team->buffer + team->waiting, 0, 8);
    number_store(engine, (struct slice){team->text, team->stored / 8, limbs}, team->buffer);
    team->buffer[0] = team->buffer[limbs];
    team->stored += 8 * limbs;
    team->waiting %= 8;
    conversion->order->progress(conversion->order->stream.self,
                                (double)word_min(team->stored, team->digits) /
                                    (double)team->digits);
}

static void convert_alone(struct team_conversion *team, const struct nodes *nodes) {
    struct conversion *conversion = &team->conversion;
    struct engine *engine = conversion->engine;
    team->digits = word_min(nodes->count * (conversion->tree.leaf_digits << nodes->level),
                            sub_saturating(conversion->order->digits, conversion->done));
    if (team->digits)
        team->text = number_from(engine, ceil_div(team->digits, 8), addend_word(0, 0));
    for (unsigned i = 0; i < nodes->count; i++)
        conversion_descend(conversion, nodes->of[i], nodes->level);
    conversion_trim(conversion, 0);
}

static void stream_text(struct team_conversion *team, struct number *text, uint64_t digits,
                        uint64_t piece_limbs) {
    struct engine *engine = team->conversion.engine;
    const struct digit_stream *stream = &team->conversion.order->stream;
    for (uint64_t at = 0; at < text->limbs && engine->status == MILU_OK; at += piece_limbs) {
        uint64_t count = word_min(piece_limbs, text->limbs - at);
        number_collect(engine, team->buffer, (struct slice){text, at, count});
        if (engine_leads(engine) && engine_live(engine))
            engine->status = stream->put(stream->self, (char *)team->buffer,
                                         word_min(8 * count, digits - 8 * at));
    }
}

/* A dry rank knows only its own text, so the first sets aside a piece for any other. */
static void stream_texts(struct team_conversion *team) {
    struct engine *engine = team->conversion.engine;
    uint64_t piece_limbs = team->buffer_limbs;
    engine_broadcast(engine, &piece_limbs, sizeof piece_limbs, engine->team.first);
    if (engine->setup.dry && engine_leads(engine))
        number_release(engine->local, number_from(engine->local, piece_limbs, addend_word(0, 0)));
    for (unsigned rank = engine->team.first; team_has(engine->team, rank); rank++) {
        bool is_own = rank == engine_rank(engine);
        uint64_t digits = is_own ? team->digits : 0;
        engine_broadcast(engine, &digits, sizeof digits, rank);
        if (!digits)
            continue;
        struct number *text =
            is_own ? team->text
                   : number_create_in(engine, (struct team){rank, 1}, ceil_div(digits, 8));
        stream_text(team, text, digits, piece_limbs);
        number_release(engine, text);
    }
}

void team_to_decimal(struct engine *engine, const struct digit_order *order, struct number *x) {
    struct team_conversion team = {0};
    struct conversion *conversion = &team.conversion;
    struct nodes nodes = {.count = 1, .of = {conversion_init(conversion, engine, order, x)}};
    nodes.level = conversion->levels;
    conversion->take = add_to_text;

    /* Besides a node's digits: those left from the one before, and a limb of zeros. */
    uint64_t node_digits = word_max(engine->bulk_digits, conversion->tree.leaf_digits);
    team.buffer_limbs = word_min(node_digits, order->digits) / 8 + 3;
    uint64_t bytes = team.buffer_limbs * sizeof *team.buffer;
    if (engine->setup.dry)
        engine->host_bytes += bytes;
    else if (!(team.buffer = malloc(bytes)) && engine->status == MILU_OK)
        engine->status = memory_limit_refused(engine->setup.context, bytes);

    struct team whole = engine->team;
    while (engine_is_shared(engine)) {
        while (nodes.level && !deal_evenly(nodes.count, engine->team) &&
               2 * nodes.count <= NODES_MAX)
            split_all(conversion, &nodes);
        deal(conversion, &nodes);
    }
    convert_alone(&team, &nodes);
    engine->team = whole;
    stream_texts(&team);
    free(team.buffer);
}
