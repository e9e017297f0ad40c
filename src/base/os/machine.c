#include "base/os/machine.h"

#include <omp.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/os/cgroup.h"
#include "base/os/kernel_file.h"
#include "base/word.h"

/* The library does not link OpenMP. These are NULL unless its host does. */
#pragma weak omp_get_num_places
#pragma weak omp_get_place_num_procs
#pragma weak omp_get_place_proc_ids

static uint64_t own_status(const char *key) {
    return kernel_file_number("/proc/self", "status", key, 0);
}

/* Of a list, the first number. */
static uint64_t count_in_variable(const char *name, uint64_t otherwise) {
    const char *setting = getenv(name);
    long count = setting ? strtol(setting, NULL, 10) : 0;
    return count > 0 ? (uint64_t)count : otherwise;
}

int machine_threads(void) {
    uint64_t threads = count_in_variable("OMP_NUM_THREADS", (uint64_t)machine_cpus());
    threads = word_min(threads, count_in_variable("OMP_THREAD_LIMIT", threads));
    return (int)word_min(threads, MACHINE_THREADS_MAX);
}

bool machine_has_places(void) {
    return omp_get_num_places && omp_get_num_places() > 0;
}

static void add_places(struct cpu_mask *mask) {
    int cpus[MACHINE_CPUS_MAX];
    for (int place = 0; place < omp_get_num_places(); place++) {
        omp_get_place_proc_ids(place, cpus);
        for (int i = 0; i < omp_get_place_num_procs(place); i++)
            CPU_SET_S(cpus[i], sizeof mask->sets, mask->sets);
    }
}

struct cpu_mask machine_affinity(void) {
    struct cpu_mask mask = {0};
    sched_getaffinity(0, sizeof mask.sets, mask.sets);
    if (machine_has_places())
        add_places(&mask);
    return mask;
}

int machine_cpus(void) {
    struct cpu_mask mask = machine_affinity();
    uint64_t cpus = (uint64_t)CPU_COUNT_S(sizeof mask.sets, mask.sets);
    return (int)word_max(1, word_min(cpus, cgroup_cpus("")));
}

int machine_cpus_online(void) {
    return (int)sysconf(_SC_NPROCESSORS_ONLN);
}

struct machine_name machine_cpu_name(void) {
    struct machine_name name = {"CPU"};
    kernel_file_text(name.text, sizeof name.text, "/proc", "cpuinfo", "model name");
    return name;
}

uint64_t machine_memory_installed(void) {
    return (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
}

uint64_t machine_resident_bytes(void) {
    return own_status("VmRSS");
}

uint64_t machine_peak_resident_bytes(void) {
    /* getrusage alone would also count the peak of the process that forked this one. */
    uint64_t peak = own_status("VmHWM");
    struct rusage usage;
    if (peak == 0 && getrusage(RUSAGE_SELF, &usage) == 0)
        peak = (uint64_t)usage.ru_maxrss * 1024;
    return peak;
}
