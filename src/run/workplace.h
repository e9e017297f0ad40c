/* Opening and closing the workplace of an attempt, with the checkpoints of all its ranks. */
#ifndef MILU_RUN_WORKPLACE_H
#define MILU_RUN_WORKPLACE_H

#include "run/run.h"

/* Also finds the checkpoint to resume from. Only a success needs run_close. */
milu_status run_open(struct run *run, const struct plan *plan);

/* Takes the attempt's status, and returns that or a later failure. A job that is `finished` hands
 * its checkpoints to the request, or else removes them. */
milu_status run_close(struct run *run, milu_status status, bool finished);

#endif
