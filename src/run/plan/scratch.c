/* Plans for runs with a scratch folder: its disk must hold the files, and so must the memory if the
 * folder is on tmpfs. */
#include <stdlib.h>
#include <string.h>

#include "base/count.h"
#include "run/plan/plan.h"
#include "store/rank_folders.h"

/* A plan with less memory may need more files, and so leave still less memory. */
enum { TMPFS_ROUNDS = 4 };

/* Takes the plan before and after plan_engine. While its files do not fit beside its memory, plans
 * again with their room set aside. A refusal gives the needs of the first plan. */
static milu_status fit_beside_files(struct plan *plan, const struct plan *blank) {
    struct plan trial = *plan;
    plan_memory_claim(&plan->memory, plan->needs.disk_bytes, 0);
    if (plan->needs.memory_bytes <= plan->memory.limit.bytes)
        return MILU_OK;
    for (int round = 0; round < TMPFS_ROUNDS; round++) {
        uint64_t files = trial.needs.disk_bytes;
        trial = *blank;
        trial.disk_available = 0; /* which asks for the way that stores least */
        plan_memory_claim(&trial.memory, files, 0);
        milu_status status = plan_engine(&trial);
        if (status == MILU_NO_MEMORY)
            break;
        TRY(status);
        trial.disk_available = blank->disk_available;
        trial.memory.files = blank->memory.files + trial.needs.disk_bytes;
        if (trial.needs.memory_bytes <= plan_memory_unclaimed(&trial.memory).bytes) {
            *plan = trial;
            return MILU_OK;
        }
    }
    return plan_refuse(plan, "");
}

milu_status plan_with_scratch(struct plan *plan, const struct scratch_space *space,
                              const struct output_claim *output) {
    const struct plan_limits *limits = &plan->limits;
    const char *direct = getenv("MILU_DIRECT_IO");
    const struct link *link = limits->link;
    plan->store.folders =
        link ? rank_folders(&limits->scratch, (struct rank_folder){link->rank, link->ranks})
             : limits->scratch;
    plan->store.direct = direct && strcmp(direct, "1") == 0;
    if (limits->output)
        TRY(scratch_admit_output(plan->setup.context, limits->scratch.paths[0], limits->output));
    uint64_t rival = output->disk.device == space->disk.device ? output->bytes : 0;
    uint64_t free_bytes = space->disk.free_bytes + space->held_bytes;
    plan->disk_available = sub_saturating(free_bytes, rival);

    struct plan blank = *plan;
    TRY(plan_engine(plan));
    if (plan->needs.disk_bytes > plan->disk_available) {
        /* Checkpoints that follow each other share files, so it takes less room to save them all.
         */
        blank.setup.tuning.checkpoint_parts = 0;
        *plan = blank;
        TRY(plan_engine(plan));
    }
    if (space->disk.in_memory && plan->needs.disk_bytes <= plan->disk_available)
        TRY(fit_beside_files(plan, &blank));

    if (plan->needs.disk_bytes > plan->disk_available)
        return context_fail(plan->setup.context, MILU_NO_MEMORY,
                            "%s need %s in %s%s and its disk has %s free%s; make room or "
                            "choose another folder",
                            plan->program.subject, count_bytes(plan->needs.disk_bytes + rival).text,
                            limits->scratch.paths[0], rival ? ", with the output," : "",
                            count_bytes(free_bytes).text, limits->link ? " for each" : "");
    if (!limits->as_if && plan->file_bytes > file_system_size_limit())
        return context_fail(plan->setup.context, MILU_NO_MEMORY,
                            "%s needs a file of %s and files are limited to %s; raise 'ulimit -f'",
                            limits->scratch.paths[0], count_bytes(plan->file_bytes).text,
                            count_bytes(file_system_size_limit()).text);
    return MILU_OK;
}
