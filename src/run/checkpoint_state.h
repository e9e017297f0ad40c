/* How far a run has come, as its checkpoints record it. docs/reference/checkpoint-format.md has the
 * format. */
#ifndef MILU_RUN_CHECKPOINT_STATE_H
#define MILU_RUN_CHECKPOINT_STATE_H

#include "arith/expected_hash.h"
#include "run/run.h"

struct checkpoint_state {
    unsigned steps; /* of the constant that are done; if the last is a series, perhaps in part */
    struct evaluation evaluation;

    /* Once all the steps are done */
    bool bbp_checked, has_expected_hash;
    struct expected_hash expected;
};

/* Refers to the request, which must outlive it. */
struct checkpoint_job checkpoint_job_of(const struct digits_request *request);

/* That of the checkpoint which an attempt starts from, or NULL. */
const struct manifest *checkpoint_to_resume(const struct run *run);

/* What a checkpoint of such a job says. */
uint64_t checkpoint_guard_bits(const struct manifest *manifest);
bool checkpoint_has_expected_hash(const struct manifest *manifest);

/* Roughly the share of the run's time that lies before it. Takes any manifest. */
double checkpoint_share_done(const struct digits_request *request, const struct manifest *manifest);

/* Whether every step behind a checkpoint was checked. One that does not say counts as unchecked. */
bool checkpoint_was_checked(const struct manifest *manifest);

/* Whether a run from this checkpoint can still give checked digits: its steps were checked, or BBP
 * will make up for that. */
bool checkpoint_can_be_checked(const struct constant *constant, const struct manifest *manifest);

/* Both leave a failure in the engine's status. Without a scratch folder the first gives the start,
 * and the second does nothing. */
struct checkpoint_state checkpoint_state_load(struct run *run);
void checkpoint_state_save(struct run *run, const struct checkpoint_state *state);

#endif
