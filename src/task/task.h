/* A job cut into tasks, and the lines of text that carry them. docs/reference/task-lines.md has
 * the format.
 *
 *     milu1 task JOB INDEX/TASKS FIRST LAST CHECKSUM
 *     milu1 sum JOB INDEX/TASKS FIRST LAST SUM CHECKSUM
 *
 * A line has one valid spelling, so the parser reads loosely, formats the result, and compares. */
#ifndef MILU_TASK_TASK_H
#define MILU_TASK_TASK_H

#include "sum/sum.h"

enum { TASKS_MAX = 10000000, TASK_LINE_BYTES = 640 };

enum task_kind { TASK_TO_DO, TASK_DONE };

/* What all the lines of a job have in common. */
struct task_job {
    struct sum_job sum; /* from bbp_plan or estimate_plan */
    uint64_t tasks;     /* 1 to TASKS_MAX */
};

struct task {
    enum task_kind kind;
    struct task_job job;
    uint64_t index;         /* from 0 */
    struct accumulator sum; /* of its units, once done */
};

struct task_text {
    char text[TASK_LINE_BYTES];
};

/* Widens an extraction until its error lies `spare_bits` below its last digit. Tasks that were
 * handed out cannot be asked for again at a higher precision, so the digits must not end in doubt;
 * with TASK_SPARE_BITS, at most one job in 10^12 does. */
enum { TASK_SPARE_BITS = 41 };
milu_status task_prepare(struct context *context, struct sum_job *job, unsigned spare_bits);

/* The first unit of a task, which is also where the one before it ends. */
uint64_t task_first_unit(const struct task_job *job, uint64_t index);

/* Such as "at:1000000:16:153 in 8 tasks". Two jobs are the same if their names are. */
struct task_text task_job_name(const struct task_job *job);

/* Without a newline. */
struct task_text task_format(const struct task *task);

/* MILU_INVALID, with the reason alone as its message, unless `line` is a sound one of that kind. */
milu_status task_parse(struct context *context, struct task *task, enum task_kind kind,
                       const char *line);

#endif
