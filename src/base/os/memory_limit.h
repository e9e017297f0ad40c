/* The limits on this process's memory. Each carries its source, so that a message can name the
 * tightest. */
#ifndef MILU_BASE_OS_MEMORY_LIMIT_H
#define MILU_BASE_OS_MEMORY_LIMIT_H

#include "base/context.h"

enum limit_source {
    LIMIT_MACHINE,
    LIMIT_CGROUP,
    LIMIT_ULIMIT_V,
    LIMIT_ULIMIT_D,
    LIMIT_COMMIT,
    LIMIT_JOB_OBJECT,
    LIMIT_OPTION
};

struct memory_limit {
    uint64_t bytes;
    enum limit_source source;
};

struct limit_text {
    char text[128];
};

/* The physical memory that the process may come to hold, what is resident included. Files on tmpfs
 * count against it too. `own_files` is the size of those that the caller is free to remove. */
struct memory_limit memory_limit_physical(uint64_t own_files);

/* What can still be mapped under `ulimit -v` and `ulimit -d`, or committed on Windows.
 * UINT64_MAX if there is no limit. */
struct memory_limit memory_limit_mappable(void);

struct memory_limit memory_limit_tighter(struct memory_limit a, struct memory_limit b);

/* The tighter of `limit` and a --memory of `cap`, which is 0 if none was given. */
struct memory_limit memory_limit_capped(struct memory_limit limit, uint64_t cap);

/* What is left of `limit` once `bytes` are taken. */
struct memory_limit memory_limit_less(struct memory_limit limit, uint64_t bytes);

/* The end of a refusal: "2.00 GiB are left under 'ulimit -v'; raise that limit". */
struct limit_text memory_limit_text(struct memory_limit limit);

/* Sets the message for a mapping of `bytes` that the system refused. */
void memory_limit_blame(struct context *context, uint64_t bytes);

/* The same with its status, inline so that the analyzer sees a failure. */
static inline milu_status memory_limit_refused(struct context *context, uint64_t bytes) {
    memory_limit_blame(context, bytes);
    return MILU_NO_MEMORY;
}

#endif
