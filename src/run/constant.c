#include "run/constant.h"

#include <stddef.h>

#include "series/residues.h"
#include "series/terms.h"

const struct series *constant_series(struct series *room, const struct constant *constant,
                                     unsigned step, uint64_t limbs) {
    if (!constant->step[step].make_series)
        return constant->step[step].series;
    *room = constant->step[step].make_series(constant->k, limbs);
    room->checksum = series_checksum(room);
    return room;
}

/* A series takes time in proportion to its exact sums, which for pi come to 6n limbs. */
double constant_step_cost(const struct constant *constant, unsigned step, uint64_t limbs) {
    struct series room;
    const struct series *series = constant_series(&room, constant, step, limbs);
    if (!series)
        return 0.04;
    uint64_t total = pqt_limbs_total(terms_limbs(series_terms(series, limbs)));
    return 0.12 * (double)total / (double)limbs;
}
