#include "task/ledger.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/word.h"
#include "store/digest.h"

enum { RUNS_NAMED = 4 };

milu_status task_ledger_add(void *self, const struct task *task) {
    struct task_ledger *ledger = self;
    if (!ledger->marks) {
        ledger->marks = calloc(task->job.tasks, sizeof *ledger->marks);
        if (!ledger->marks)
            return context_fail(ledger->context, MILU_NO_MEMORY, "no memory for the list of tasks");
        ledger->job = task->job;
    }
    uint64_t found = word_max(digest(&task->sum, sizeof task->sum), TASK_COUNTED);
    uint64_t *mark = &ledger->marks[task->index];
    if (*mark == TASK_MISSING) {
        accumulator_add(&ledger->sum, &task->sum);
        *mark = found;
    } else {
        ledger->repeats++;
        *mark = *mark == found ? found : TASK_DISPUTED;
    }
    return MILU_OK;
}

enum task_state task_ledger_state(const struct task_ledger *ledger, uint64_t index) {
    return ledger->marks ? (enum task_state)word_min(ledger->marks[index], TASK_COUNTED)
                         : TASK_MISSING;
}

bool task_ledger_find(const struct task_ledger *ledger, struct task_run *run, enum task_state state,
                      uint64_t from) {
    while (from < ledger->job.tasks && task_ledger_state(ledger, from) != state)
        from++;
    *run = (struct task_run){from, from};
    while (run->last + 1 < ledger->job.tasks && task_ledger_state(ledger, run->last + 1) == state)
        run->last++;
    return from < ledger->job.tasks;
}

/* "task 2 at units [100, 150), tasks 5 to 7 at units [250, 400) and 12 more", or "". */
static struct task_text name_tasks(const struct task_ledger *ledger, enum task_state state) {
    struct task_text names = {""};
    char *at = names.text;
    uint64_t runs = 0, unnamed = 0;
    struct task_run run;
    for (uint64_t from = 0; task_ledger_find(ledger, &run, state, from); from = run.last + 1) {
        if (++runs > RUNS_NAMED) {
            unnamed += run.last - run.first + 1;
            continue;
        }
        at += sprintf(at, "%stask%s %" PRIu64, runs > 1 ? ", " : "",
                      run.first < run.last ? "s" : "", run.first);
        if (run.first < run.last)
            at += sprintf(at, " to %" PRIu64, run.last);
        at += sprintf(at, " at units [%" PRIu64 ", %" PRIu64 ")",
                      task_first_unit(&ledger->job, run.first),
                      task_first_unit(&ledger->job, run.last + 1));
    }
    if (unnamed)
        sprintf(at, " and %" PRIu64 " more", unnamed);
    return names;
}

milu_status task_ledger_check(const struct task_ledger *ledger) {
    struct context *context = ledger->context;
    if (!ledger->marks)
        return context_fail(context, MILU_WRONG, "there are no sums; give the lines of milu work");
    struct task_text disputed = name_tasks(ledger, TASK_DISPUTED);
    struct task_text missing = name_tasks(ledger, TASK_MISSING);
    if (*disputed.text)
        return context_fail(context, MILU_WRONG,
                            "repeats disagree for %s%s%s; test the machines that ran them, remove "
                            "their sums and run them again",
                            disputed.text, *missing.text ? ", and there is no sum for " : "",
                            missing.text);
    if (*missing.text)
        return context_fail(context, MILU_WRONG,
                            "sums are missing for %s; milu split --done lists those tasks",
                            missing.text);
    return MILU_OK;
}

void task_ledger_clear(struct task_ledger *ledger) {
    free(ledger->marks);
}
