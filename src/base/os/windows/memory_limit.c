#include "base/os/memory_limit.h"

#include "base/os/machine.h"
#include "base/os/thread.h"
#include "base/os/windows/win32.h"
#include "base/word.h"

#include <psapi.h>

/* Wine caches the answer without a lock, and gives zeros to a thread that asks during the first
 * call. */
static MEMORYSTATUSEX memory_status(void) {
    static struct mutex asking;
    MEMORYSTATUSEX status = {.dwLength = sizeof status};
    mutex_lock(&asking);
    GlobalMemoryStatusEx(&status);
    mutex_unlock(&asking);
    return status;
}

static PROCESS_MEMORY_COUNTERS own_counters(void) {
    PROCESS_MEMORY_COUNTERS counters = {0};
    GetProcessMemoryInfo(GetCurrentProcess(), &counters, sizeof counters);
    return counters;
}

uint64_t machine_memory_installed(void) {
    return memory_status().ullTotalPhys;
}

uint64_t machine_resident_bytes(void) {
    return own_counters().WorkingSetSize + large_pages_bytes();
}

uint64_t machine_peak_resident_bytes(void) {
    return word_max(word_max(own_counters().PeakWorkingSetSize, machine_resident_bytes()),
                    large_pages_peak_resident_bytes());
}

/* No file system keeps its files in available memory. */
struct memory_limit memory_limit_physical(uint64_t own_files) {
    (void)own_files;
    return (struct memory_limit){memory_status().ullAvailPhys + machine_resident_bytes(),
                                 LIMIT_MACHINE};
}

/* A job object, as of a container, limits what is committed. */
static uint64_t available_in_job(void) {
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION job;
    if (!QueryInformationJobObject(NULL, JobObjectExtendedLimitInformation, &job, sizeof job, NULL))
        return UINT64_MAX;
    DWORD flags = job.BasicLimitInformation.LimitFlags;
    uint64_t limit =
        word_min(flags & JOB_OBJECT_LIMIT_PROCESS_MEMORY ? job.ProcessMemoryLimit : UINT64_MAX,
                 flags & JOB_OBJECT_LIMIT_JOB_MEMORY ? job.JobMemoryLimit : UINT64_MAX);
    return limit == UINT64_MAX ? limit : sub_saturating(limit, own_counters().PagefileUsage);
}

/* Windows does not overcommit: every mapping is charged to memory and the paging file together. */
struct memory_limit memory_limit_mappable(void) {
    return memory_limit_tighter(
        (struct memory_limit){memory_status().ullAvailPageFile, LIMIT_COMMIT},
        (struct memory_limit){available_in_job(), LIMIT_JOB_OBJECT});
}
