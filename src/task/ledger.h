/* Adds up the sums of a job's tasks, in any order and each task once. */
#ifndef MILU_TASK_LEDGER_H
#define MILU_TASK_LEDGER_H

#include "task/task.h"

/* A task is disputed if two of its sums differ. */
enum task_state { TASK_MISSING, TASK_DISPUTED, TASK_COUNTED };

/* Starts as {.context = context}. */
struct task_ledger {
    struct context *context;
    struct task_job job; /* that of the first sum; until then its `tasks` is 0 */
    struct accumulator sum;
    uint64_t repeats;
    uint64_t *marks; /* for each task: its state or, once counted, a digest of its sum */
};

/* Tasks `first` to `last` inclusive. */
struct task_run {
    uint64_t first, last;
};

/* A task_reader's `take`, with the ledger as `self`. */
milu_status task_ledger_add(void *self, const struct task *task);

enum task_state task_ledger_state(const struct task_ledger *ledger, uint64_t index);

/* Finds the first run of tasks in that state, from task `from` on. */
bool task_ledger_find(const struct task_ledger *ledger, struct task_run *run, enum task_state state,
                      uint64_t from);

/* MILU_WRONG, naming the tasks, unless `sum` is that of the whole job. */
milu_status task_ledger_check(const struct task_ledger *ledger);

void task_ledger_clear(struct task_ledger *ledger);

#endif
