#include "base/os/memory_limit.h"

#include <stdio.h>
#include <sys/resource.h>

#include "base/count.h"
#include "base/os/cgroup.h"
#include "base/os/kernel_file.h"
#include "base/os/machine.h"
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

struct memory_limit memory_limit_physical(uint64_t own_files) {
    uint64_t available =
        kernel_file_number("/proc", "meminfo", "MemAvailable", machine_memory_installed());
    struct memory_limit limit = memory_limit_tighter(
        (struct memory_limit){available + own_files, LIMIT_MACHINE},
        (struct memory_limit){cgroup_memory_available("", own_files), LIMIT_CGROUP});
    limit.bytes += machine_resident_bytes();
    return limit;
}

static uint64_t available_under_ulimit(int resource, const char *used) {
    struct rlimit limit;
    if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY)
        return UINT64_MAX;
    return sub_saturating(limit.rlim_cur, kernel_file_number("/proc/self", "status", used, 0));
}

struct memory_limit memory_limit_mappable(void) {
    return memory_limit_tighter(
        (struct memory_limit){available_under_ulimit(RLIMIT_AS, "VmSize"), LIMIT_ULIMIT_V},
        (struct memory_limit){available_under_ulimit(RLIMIT_DATA, "VmData"), LIMIT_ULIMIT_D});
}

struct limit_text memory_limit_text(struct memory_limit limit) {
    static const char *const endings[] = {
        [LIMIT_MACHINE] = "available on the machine; close other programs",
        [LIMIT_CGROUP] = "left under the control group's limit; give the job or container more",
        [LIMIT_ULIMIT_V] = "left under 'ulimit -v'; raise that limit",
        [LIMIT_ULIMIT_D] = "left under 'ulimit -d'; raise that limit",
        [LIMIT_OPTION] = "allowed; raise --memory"};
    struct limit_text result;
    snprintf(result.text, sizeof result.text, "%s are %s", count_bytes(limit.bytes).text,
             endings[limit.source]);
    return result;
}

/* A control group never refuses a mapping. Short of a ulimit, the kernel's overcommit rule did. */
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
