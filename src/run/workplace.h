/* Opening and closing the workplace of an attempt, with the checkpoints of all its ranks. */
#ifndef MILU_RUN_WORKPLACE_H
#define MILU_RUN_WORKPLACE_H

#include "run/run.h"

/* Also finds the checkpoint to resume from. Only a success needs run_close. */
milu_status run_open(struct run *run, const struct plan *plan);

/* For ranks, before they save: removes the parts that are past the checkpoint resumed from, since a
 * save would otherwise displace that one. Until then, a job that was started without one of its
 * disks can be stopped, and has lost nothing. */
void run_drop_stale_parts(struct run *run);

/* For ranks, after an offer: once they have a checkpoint of their own, removes those of other
 * counts of ranks. */
milu_status run_drop_superseded(struct run *run);

/* Takes the attempt's status, and returns that or a later failure. A job that is `finished` hands
 * its checkpoints to the request, or else removes them. */
milu_status run_close(struct run *run, milu_status status, bool finished);

#endif
