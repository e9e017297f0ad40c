/* A worker's checkpoints of its own terms, in a folder of its own inside the scratch folder. */
#ifndef MILU_RUN_DISTRIBUTED_JOURNAL_H
#define MILU_RUN_DISTRIBUTED_JOURNAL_H

#include "base/os/path.h"
#include "run/distributed/distributed.h"

/* Worker N keeps its checkpoints in rank-N, and spills numbers to a folder with this after that. */
#define SPREAD_SPILL_SUFFIX "-spill"

struct spread_journal {
    const struct spread_share *share;
    struct store *store;
    struct checkpoint *checkpoint; /* NULL if none is kept */
    struct checkpoint_job job;
    char path[PATH_BYTES];
};

/* Names the folder and the job, and touches nothing. */
milu_status spread_journal_init(struct context *context, struct spread_journal *journal,
                                const struct digits_request *request,
                                const struct spread_share *share);

/* Makes and claims the folder, unless dry. Needs spread_journal_close even after a failure. */
milu_status spread_journal_open(struct context *context, struct spread_journal *journal, bool dry);
void spread_journal_close(struct spread_journal *journal);

/* Both leave a failure in the engine's status. Loading leaves the node alone unless there is a
 * checkpoint that suits the share, which a change in the ranks or their threads may prevent. */
void spread_journal_load(struct spread_journal *journal, struct engine *engine,
                         struct spread_node *node);
void spread_journal_save(struct spread_journal *journal, struct engine *engine,
                         const struct spread_node *node);

/* Removes the worker's checkpoints and their folder, if the request has a scratch folder. */
milu_status spread_journal_forget(struct context *context, const struct digits_request *request,
                                  const struct spread_share *share);

/* Once the job is done: the same for every worker's folder in the scratch folder, since an earlier
 * run may have had more workers, or had them on other machines. It leaves the folders of other jobs
 * and of live runs, and any file that is not milu's. */
void spread_journal_forget_all(struct context *context, const struct digits_request *request);

#endif
