/* Numbers cross a link through a small buffer on the host, wherever their engine keeps them. */
#include <stdlib.h>

#include "run/distributed/distributed.h"

static void transfer(struct engine *engine, const struct spread_link *link, int peer,
                     struct number *number, bool sending) {
    if (!engine_live(engine))
        return;
    uint64_t *limbs = malloc(word_min(number->limbs, SPREAD_PIECE_LIMBS) * sizeof *limbs);
    if (!limbs) {
        engine->status = context_fail(engine->setup.context, MILU_NO_MEMORY,
                                      "out of memory; close other programs");
        return;
    }
    for (uint64_t first = 0; first < number->limbs && engine_live(engine);
         first += SPREAD_PIECE_LIMBS) {
        struct slice piece = {number, first, word_min(number->limbs - first, SPREAD_PIECE_LIMBS)};
        size_t bytes = piece.count * sizeof *limbs;
        if (sending) {
            number_load(engine, limbs, piece);
            if (engine_live(engine))
                engine->status = link->send(link->self, peer, limbs, bytes);
        } else {
            engine->status = link->receive(link->self, peer, limbs, bytes);
            number_store(engine, piece, limbs);
        }
    }
    free(limbs);
}

void spread_send(struct engine *engine, const struct spread_link *link, int to,
                 struct number *number) {
    transfer(engine, link, to, number, true);
}

struct number *spread_receive(struct engine *engine, const struct spread_link *link, int from,
                              uint64_t limbs) {
    struct number *number = number_create(engine, limbs);
    transfer(engine, link, from, number, false);
    return number;
}
