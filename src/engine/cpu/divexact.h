/* Divides the sums of many ranges by their common factor (engine/hypergeometric.h). All ranges take
 * the sizes of the largest, so that the inverse is transformed only once for each kind of sum. */
#ifndef MILU_ENGINE_CPU_DIVEXACT_H
#define MILU_ENGINE_CPU_DIVEXACT_H

#include "engine/cpu/tree_schedule.h"
#include "engine/hypergeometric.h"

struct divexact {
    const struct tree_schedule *schedule;
    unsigned depth;         /* of the ranges, in the schedule's tree */
    int team;               /* as tree_schedule_team has it for that depth */
    struct pqt_limbs limbs; /* of the largest quotients; no more of a sum is read */
    const uint64_t *inverse;
    void *pretransformed[PQT_P + 1];
};

/* Bytes of the pretransformed inverses, which stay for as long as there are divisions. */
uint64_t divexact_pretransformed_bytes(const struct divexact *divexact);

/* Bytes of the three sums of one range. */
uint64_t divexact_sum_bytes(const struct divexact *divexact);

/* As tree_schedule_workspace, for the divisions. */
uint64_t divexact_workspace(const struct divexact *divexact, uint64_t extra,
                            uint64_t bytes_available);

/* Transforms the inverse into the front of the workspace. */
void divexact_prepare(struct divexact *divexact, struct workspace *workspace);

/* The quotient has `limbs` limbs. */
void divexact_run(const struct divexact *divexact, uint64_t *quotient, uint64_t limbs,
                  const uint64_t *sum, unsigned part, struct workspace workspace, int threads);

#endif
