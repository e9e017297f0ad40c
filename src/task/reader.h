/* Reads the lines of one job from files, as editors and cluster engines leave them: with any line
 * ending, a byte order mark, blank lines, and the numeric key and tabs of Hadoop Streaming. */
#ifndef MILU_TASK_READER_H
#define MILU_TASK_READER_H

#include "task/task.h"

struct task_reader {
    enum task_kind kind;
    bool skip_damaged;
    milu_status (*take)(void *self, const struct task *task);
    void *self;

    struct task_job job; /* the first line decides what is not known; `tasks` is 0 until then */
    bool job_known;      /* job.sum is set */
    bool satisfied;      /* set by `take` to stop reading */
    uint64_t damaged;    /* lines passed over */
};

/* Hands each line of `path`, or of standard input for "-", to `take`. A line from another job is
 * MILU_INVALID, and so is a damaged one unless those are skipped. The message has its number. */
milu_status task_read(struct context *context, struct task_reader *reader, const char *path);

/* The same for several paths. None means standard input. */
milu_status task_read_all(struct context *context, struct task_reader *reader,
                          const char *const *paths, int count);

#endif
