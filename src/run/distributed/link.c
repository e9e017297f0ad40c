#include "run/distributed/link.h"

#include <stdlib.h>

static void transfer(struct engine *engine, const struct link *link, int peer,
                     struct number *number, bool sending) {
    if (!engine_live(engine))
        return;
    uint64_t *limbs = malloc(word_min(number->limbs, LINK_PIECE_LIMBS) * sizeof *limbs);
    if (!limbs) {
        engine->status = context_fail(engine->setup.context, MILU_NO_MEMORY,
                                      "out of memory; close other programs");
        return;
    }
    for (uint64_t first = 0; first < number->limbs && engine_live(engine);
         first += LINK_PIECE_LIMBS) {
        struct slice piece = {number, first, word_min(number->limbs - first, LINK_PIECE_LIMBS)};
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

void link_send_number(struct engine *engine, const struct link *link, int to,
                      struct number *number) {
    transfer(engine, link, to, number, true);
}

void link_receive_number(struct engine *engine, const struct link *link, int from,
                         struct number *number) {
    transfer(engine, link, from, number, false);
}

void link_send_sum(struct checker *checker, const struct link *link, int to,
                   struct partial_sum sum) {
    struct engine *engine = checker->engine;
    struct term_range terms = partial_sum_terms(&sum);
    struct link_header header = {.first = terms.first, .last = terms.last, .log = checker->log};
    struct partial_numbers numbers = {0};
    if (!checker->log.spoiled)
        numbers = partial_sum_numbers(&sum);
    for (unsigned i = 0; i < numbers.count; i++)
        header.residue[i] = numbers.number[i]->residue;
    if (engine_live(engine))
        engine->status = link->send(link->self, to, &header, sizeof header);
    for (unsigned i = 0; i < numbers.count; i++)
        link_send_number(engine, link, to, numbers.number[i]->value);
}

void link_receive_sum(struct checker *checker, const struct link *link, int from,
                      struct partial_sum *sum) {
    struct engine *engine = checker->engine;
    struct link_header header = {0};
    if (engine_live(engine))
        engine->status = link->receive(link->self, from, &header, sizeof header);
    if (engine_live(engine))
        fault_log_merge(&checker->log, &header.log);
    struct term_range terms = partial_sum_terms(sum);
    checker_enter(checker, CHECK_FOLD, terms.first);
    checker_insist(checker, header.first == terms.first && header.last == terms.last);
    struct partial_numbers numbers = partial_sum_numbers(sum);
    for (unsigned i = 0; i < numbers.count; i++) {
        *numbers.number[i] =
            (struct checked){number_create(engine, numbers.limbs[i]), header.residue[i]};
        if (!header.log.spoiled)
            link_receive_number(engine, link, from, numbers.number[i]->value);
    }
}
