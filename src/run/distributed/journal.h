/* A worker's checkpoints of its own terms, in a folder of its own inside the scratch folder. */
#ifndef MILU_RUN_DISTRIBUTED_JOURNAL_H
#define MILU_RUN_DISTRIBUTED_JOURNAL_H

#include "base/os/path.h"
#include "run/distributed/partition.h"

/* Worker N keeps its checkpoints in rank-N, and spills numbers to a folder with this after that. */
#define RANK_SPILL_SUFFIX "-spill"

struct path rank_folder(const char *scratch, int worker, const char *suffix);

/* Zeros are a journal that keeps nothing. */
struct rank_journal {
    const struct digits_request *request;
    const struct partition *partition;
    struct store *store;
    struct checkpoint *checkpoint;
    struct path path;
};

/* Makes and claims the folder, unless dry. Needs rank_journal_close even after a failure. */
milu_status rank_journal_open(struct context *context, struct rank_journal *journal,
                              const struct digits_request *request,
                              const struct partition *partition, bool dry);
void rank_journal_close(struct rank_journal *journal);

/* Both leave a failure in the engine's status. Loading leaves the sum alone unless there is a
 * checkpoint that suits the partition, which a change in the ranks or their threads may prevent. */
void rank_journal_load(struct rank_journal *journal, struct checker *checker,
                       struct partial_sum *sum);
void rank_journal_save(struct rank_journal *journal, struct checker *checker,
                       struct partial_sum sum);

/* Removes the worker's checkpoints and their folder, if the request has a scratch folder. */
milu_status rank_journal_forget(struct context *context, const struct digits_request *request,
                                int worker);

/* Once the job is done: the same for every worker's folder in the scratch folder, since an earlier
 * run may have had more workers, or had them on other machines. It leaves the folders of other jobs
 * and of live runs, and any file that is not milu's. */
void rank_journals_forget(struct context *context, const struct digits_request *request);

#endif
