#include "base/os/memory_limit.h"

#include <stdio.h>

#include "base/count.h"
#include "base/word.h"

struct memory_limit memory_limit_tighter(struct memory_limit a, struct memory_limit b) {
    return b.bytes < a.bytes ? b : a;
}

struct memory_limit memory_limit_capped(struct memory_limit limit, uint64_t cap) {
    return cap ? memory_limit_tighter(limit, (struct memory_limit){cap, LIMIT_OPTION}) : limit;
}

struct memory_limit memory_limit_less(struct memory_limit limit, uint64_t bytes) {
    return (struct memory_limit){sub_saturating(limit.bytes, bytes), limit.source};
}

struct limit_text memory_limit_text(struct memory_limit limit) {
    static const char *const endings[] = {
        [LIMIT_MACHINE] = "available on the machine; close other programs",
        [LIMIT_CGROUP] = "left under the control group's limit; give the job or container more",
        [LIMIT_ULIMIT_V] = "left under 'ulimit -v'; raise that limit",
        [LIMIT_ULIMIT_D] = "left under 'ulimit -d'; raise that limit",
        [LIMIT_COMMIT] = "left under the commit limit; close programs or enlarge the paging file",
        [LIMIT_JOB_OBJECT] = "left under the job object's limit; give the job or container more",
        [LIMIT_OPTION] = "allowed; raise --memory"};
    struct limit_text result;
    snprintf(result.text, sizeof result.text, "%s are %s", count_bytes(limit.bytes).text,
             endings[limit.source]);
    return result;
}

/* A control group never refuses a mapping. Short of a limit on mappings, the kernel's overcommit
 * rule did. */
void memory_limit_blame(struct context *context, uint64_t bytes) {
    struct memory_limit mappable = memory_limit_mappable();
    if (mappable.bytes < bytes)
        context_fail(context, MILU_NO_MEMORY, "another %s of memory is needed and %s",
                     count_bytes(bytes).text, memory_limit_text(mappable).text);
    else
        context_fail(
            context, MILU_NO_MEMORY,
            "the system refused %s of memory; close other programs or set a lower --memory",
            count_bytes(bytes).text);
}
