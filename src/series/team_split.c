#include "series/team_split.h"

#include "engine/team.h"

struct sharing {
    struct splitter *splitter;
    struct term_range block;
    struct team whole;
};

/* What a half tells the other. */
struct report {
    uint64_t residue[PQT_PARTS];
    struct fault_log log;
};

static struct term_range terms_of(const struct sharing *sharing, struct team team) {
    unsigned index = team.first - sharing->whole.first, pieces = sharing->whole.size;
    return terms_between(sharing->block, terms_part(sharing->block, index, pieces).first,
                         terms_part(sharing->block, index + team.size - 1, pieces).last);
}

/* Added in the order of the merges, so that every rank rounds alike. */
static double removed_by(const struct sharing *sharing, struct team team) {
    if (team.size > 1)
        return removed_by(sharing, team_half(team, 0)) + removed_by(sharing, team_half(team, 1));
    struct term_range piece = terms_of(sharing, team);
    struct common_factor factor = sharing->splitter->factor;
    return terms_suit(piece, factor) ? terms_removed_bits(piece, factor) : 0;
}

/* Handles for the sums that the other half has made. */
static struct pqt sums_of(const struct sharing *sharing, struct team team, bool with_p) {
    struct pqt sums = {.terms = terms_of(sharing, team), .removed = removed_by(sharing, team)};
    struct pqt_limbs limbs = pqt_limbs_with_p(terms_limbs_less(sums.terms, sums.removed), with_p);
    for (unsigned part = 0; part < PQT_PARTS; part++)
        if (limbs.of[part])
            sums.of[part].value =
                number_create_in(sharing->splitter->checker->engine, team, limbs.of[part]);
    return sums;
}

static struct pqt sum_by_team(const struct sharing *sharing, bool with_p) {
    struct checker *checker = sharing->splitter->checker;
    struct engine *engine = checker->engine;
    struct team team = engine->team;
    if (team.size == 1)
        return binary_split(sharing->splitter, terms_of(sharing, team), with_p);

    unsigned own = !team_has(team_half(team, 0), engine_rank(engine));
    struct fault_log before = checker->log;
    struct pqt halves[2];
    if (!own && checker->fault == FAULT_BLOCK)
        checker->fault = FAULT_NONE;
    engine->team = team_half(team, own);
    halves[own] = sum_by_team(sharing, with_p || !own);
    engine->team = team;
    halves[!own] = sums_of(sharing, team_half(team, !own), with_p || own);

    struct report reports[2];
    for (unsigned side = 0; side < 2; side++) {
        reports[side].log = side == own ? checker->log : before;
        for (unsigned part = 0; part < PQT_PARTS; part++)
            reports[side].residue[part] = halves[side].of[part].residue;
        engine_broadcast(engine, &reports[side], sizeof *reports, team_half(team, side).first);
        for (unsigned part = 0; part < PQT_PARTS; part++)
            halves[side].of[part].residue = reports[side].residue[part];
    }
    checker->log = reports[0].log;
    fault_log_merge(&checker->log, &reports[1].log, &before);
    return pqt_join(checker, halves[0], halves[1]);
}

struct pqt team_split(struct splitter *splitter, struct term_range block, bool with_p) {
    struct engine *engine = splitter->checker->engine;
    if (!engine_is_shared(engine))
        return binary_split(splitter, block, with_p);
    /* The factor's inverse is a rank's own, so a team goes without. */
    if (terms_units(block) < engine->team.size) {
        struct common_factor factor = splitter->factor;
        splitter->factor = NO_FACTOR;
        struct pqt sums = binary_split(splitter, block, with_p);
        splitter->factor = factor;
        return sums;
    }
    return sum_by_team(&(struct sharing){splitter, block, engine->team}, with_p);
}
