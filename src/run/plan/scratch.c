/* Plans for runs with scratch folders: each drive must hold its share of the files, and so must the
 * memory if the drive is a tmpfs. */
#include <stdlib.h>
#include <string.h>

#include "base/count.h"
#include "run/plan/plan.h"

/* A plan with less memory may need more files, and so leave still less memory. */
enum { TMPFS_ROUNDS = 4 };

/* The open files that are no part of a number: the output, locks, sockets and a driver's. */
enum { OTHER_FILES = 32 };

/* Takes the plan before and after plan_engine. While its files do not fit beside its memory, plans
 * again with their room set aside. A refusal gives the needs of the first plan. */
static milu_status fit_beside_files(struct plan *plan, const struct plan *blank,
                                    const struct drives *drives) {
    struct plan trial = *plan;
    plan_memory_claim(&plan->memory, drives_bytes_in_memory(drives, plan->needs.disk_bytes), 0);
    if (plan->needs.memory_bytes <= plan->memory.limit.bytes)
        return MILU_OK;
    for (int round = 0; round < TMPFS_ROUNDS; round++) {
        uint64_t files = drives_bytes_in_memory(drives, trial.needs.disk_bytes);
        trial = *blank;
        trial.disk_available = 0; /* which asks for the way that stores least */
        plan_memory_claim(&trial.memory, files, 0);
        milu_status status = plan_engine(&trial);
        if (status == MILU_NO_MEMORY)
            break;
        TRY(status);
        trial.disk_available = blank->disk_available;
        trial.memory.files =
            blank->memory.files + drives_bytes_in_memory(drives, trial.needs.disk_bytes);
        if (trial.needs.memory_bytes <= plan_memory_unclaimed(&trial.memory).bytes) {
            *plan = trial;
            return MILU_OK;
        }
    }
    return plan_refuse(plan, "");
}

static milu_status fit_drives(struct plan *plan, const struct drives *drives) {
    struct plan blank = *plan;
    TRY(plan_engine(plan));
    if (plan->needs.disk_bytes > plan->disk_available) {
        /* Checkpoints that follow each other share files, so it takes less room to save them all.
         */
        blank.setup.tuning.checkpoint_parts = 0;
        *plan = blank;
        TRY(plan_engine(plan));
    }
    if (plan->needs.disk_bytes > plan->disk_available)
        return MILU_OK;
    return drives_bytes_in_memory(drives, plan->needs.disk_bytes)
               ? fit_beside_files(plan, &blank, drives)
               : MILU_OK;
}

static milu_status check_ulimits(const struct plan *plan, const struct drives *drives) {
    const struct plan_limits *limits = &plan->limits;
    uint64_t file_bytes = drives_file_bytes(drives, plan->file_bytes);
    if (file_bytes > file_system_size_limit())
        return context_fail(plan->setup.context, MILU_NO_MEMORY,
                            "%s need%s a file of %s and files are limited to %s; raise 'ulimit -f'",
                            folders_text(&limits->scratch).text,
                            limits->scratch.count > 1 ? "" : "s", count_bytes(file_bytes).text,
                            count_bytes(file_system_size_limit()).text);
    /* Each folder is open too, with its lock. */
    uint64_t stores = limits->link && limits->link->in_process ? limits->link->ranks : 1;
    uint64_t files = stores * (plan->files + 2) * drives->striping.count + OTHER_FILES;
    if (drives->striping.count > 1 && files > file_system_open_limit())
        return context_fail(plan->setup.context, MILU_NO_MEMORY,
                            "%u scratch folders need %s open files and the limit is %s; raise "
                            "'ulimit -n', or give fewer folders",
                            drives->striping.count, count_grouped(files).text,
                            count_grouped(file_system_open_limit()).text);
    return MILU_OK;
}

milu_status plan_with_scratch(struct plan *plan, struct drives *drives) {
    const struct plan_limits *limits = &plan->limits;
    if (limits->output)
        TRY(scratch_admit_output(plan->setup.context, &limits->scratch, limits->output));
    drives_stripe(drives, plan->store.transfer_bytes);
    const char *direct = getenv("MILU_DIRECT_IO");
    plan->store.direct = direct && strcmp(direct, "1") == 0 && !limits->always_caches;
    plan->store.folders = plan_limits_own_folders(limits);
    plan->store.striping = drives->striping;
    plan->disk_available = drives_available(drives);

    milu_status status = fit_drives(plan, drives);
    drives_divide(drives, plan->needs.folder_bytes, plan->needs.disk_bytes);
    TRY(status);
    if (plan->needs.disk_bytes > plan->disk_available)
        return drives_refuse(plan->setup.context, drives, plan->program.subject,
                             plan->needs.disk_bytes, limits->link != NULL);
    return limits->as_if ? MILU_OK : check_ulimits(plan, drives);
}
