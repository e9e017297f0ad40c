#include "base/os/machine.h"

#include <errno.h>
#include <glob.h>
#include <math.h>
#include <omp.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <sys/random.h>
#include <sys/resource.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "base/os/cgroup.h"
#include "base/os/kernel_file.h"
#include "base/os/path.h"
#include "base/word.h"

/* The library does not link OpenMP. These are NULL unless its host does. */
#pragma weak omp_get_num_places
#pragma weak omp_get_place_num_procs
#pragma weak omp_get_place_proc_ids

static uint64_t own_status(const char *key) {
    return kernel_file_number("/proc/self", "status", key, 0);
}

bool machine_has_places(void) {
    return omp_get_num_places && omp_get_num_places() > 0;
}

static void add_places(struct cpu_mask *mask) {
    int cpus[MACHINE_CPUS_MAX];
    for (int place = 0; place < omp_get_num_places(); place++) {
        omp_get_place_proc_ids(place, cpus);
        for (int i = 0; i < omp_get_place_num_procs(place); i++)
            cpu_mask_add(mask, cpus[i]);
    }
}

/* On 64-bit Linux a cpu_mask has the layout of the kernel's own. */
static struct cpu_mask thread_affinity(void) {
    struct cpu_mask mask = {0};
    sched_getaffinity(0, sizeof mask, (void *)&mask);
    return mask;
}

struct cpu_mask machine_affinity(void) {
    struct cpu_mask mask = thread_affinity();
    if (machine_has_places())
        add_places(&mask);
    return mask;
}

int machine_bind(const struct cpu_mask *mask) {
    return sched_setaffinity(0, sizeof *mask, (const void *)mask) == 0 ? 0 : errno;
}

/* Asked for every CPU, the kernel grants those of the job's cpuset. */
struct cpu_mask machine_job_cpus(void) {
    struct cpu_mask given = machine_affinity(), all;
    memset(&all, 0xff, sizeof all);
    machine_bind(&all);
    all = thread_affinity();
    machine_bind(&given);
    return all;
}

uint64_t machine_cpu_quota(void) {
    return cgroup_cpus("");
}

int machine_cpus_online(void) {
    return (int)sysconf(_SC_NPROCESSORS_ONLN);
}

uint64_t machine_cache_share(const char *root, int cpu) {
    for (int index = 0;; index++) {
        struct path folder =
            path_format("%s/sys/devices/system/cpu/cpu%d/cache/index%d", root, cpu, index);
        char type[16];
        if (!kernel_file_text(type, sizeof type, folder.text, "type", ""))
            return 0;
        if (kernel_file_number(folder.text, "level", "", 0) != 2 ||
            strcmp(type, "Instruction") == 0)
            continue;
        struct cpu_mask sharers = kernel_file_list(folder.text, "shared_cpu_list", "");
        return kernel_file_number(folder.text, "size", "", 0) /
               word_max(1, (uint64_t)cpu_mask_count(&sharers));
    }
}

struct machine_name machine_host_name(void) {
    struct machine_name name = {""};
    gethostname(name.text, sizeof name.text - 1);
    return name;
}

struct machine_name machine_system_name(void) {
    struct machine_name name;
    struct utsname system = {0};
    uname(&system);
    snprintf(name.text, sizeof name.text, "%s %s %s", system.sysname, system.release,
             system.machine);
    return name;
}

/* Disks, batteries and network cards have sensors too. */
static bool is_on_cpu(const char *folder) {
    static const char *const drivers[] = {"coretemp", "k10temp", "zenpower", "cpu_thermal"};
    char name[64];
    if (!kernel_file_text(name, sizeof name, folder, "name", ""))
        return false;
    for (size_t i = 0; i < sizeof drivers / sizeof *drivers; i++)
        if (strcmp(name, drivers[i]) == 0)
            return true;
    return false;
}

double machine_cpu_celsius(const char *root) {
    double hottest = NAN;
    glob_t sensors;
    if (glob(path_format("%s/sys/class/hwmon/*/temp*_input", root).text, 0, NULL, &sensors) != 0)
        return hottest;
    for (size_t i = 0; i < sensors.gl_pathc; i++) {
        char *folder = sensors.gl_pathv[i], *name = strrchr(folder, '/');
        *name++ = '\0';
        uint64_t millidegrees = is_on_cpu(folder) ? kernel_file_number(folder, name, "", 0) : 0;
        if (millidegrees)
            hottest = fmax(hottest, (double)millidegrees / 1000);
    }
    globfree(&sensors);
    return hottest;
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

int machine_random(uint64_t *word) {
    return getrandom(word, sizeof *word, 0) < 0 ? errno : 0;
}
