/* What this machine allows the process, as the system reports it at the time of the call. */
#ifndef MILU_BASE_OS_MACHINE_H
#define MILU_BASE_OS_MACHINE_H

#include <stdbool.h>
#include <stdint.h>

/* MACHINE_CPUS_MAX is as many as Linux can have. */
enum { MACHINE_THREADS_MAX = 4096, MACHINE_CPUS_MAX = 8192 };

enum { MACHINE_CACHE_MIN = 128 << 10, MACHINE_CACHE_USUAL = 1 << 20, MACHINE_CACHE_MAX = 4 << 20 };

/* A set of logical CPUs. Zeroed, it is empty. */
struct cpu_mask {
    uint64_t words[MACHINE_CPUS_MAX / 64];
};

static inline bool cpu_mask_has(const struct cpu_mask *mask, int cpu) {
    return mask->words[cpu / 64] >> cpu % 64 & 1;
}

static inline void cpu_mask_add(struct cpu_mask *mask, int cpu) {
    mask->words[cpu / 64] |= UINT64_C(1) << cpu % 64;
}

int cpu_mask_count(const struct cpu_mask *mask);

struct machine_name {
    char text[200];
};

/* The default thread count: OMP_NUM_THREADS, else machine_cpus(), and at most OMP_THREAD_LIMIT. */
int machine_threads(void);

/* Whether an OpenMP runtime in this process binds threads to places, as under OMP_PROC_BIND. It
 * then pins the first thread to one place before the program starts. */
bool machine_has_places(void);

/* The CPUs that the process was given: those of the calling thread, and those of every place. */
struct cpu_mask machine_affinity(void);

/* Binds the calling thread to those of the CPUs that its job may use. Returns an errno. */
int machine_bind(const struct cpu_mask *mask);

/* The CPUs that the job may use, however this process is bound. */
struct cpu_mask machine_job_cpus(void);

/* The job's CPU quota, rounded up to whole CPUs, or UINT64_MAX. */
uint64_t machine_cpu_quota(void);

/* The logical CPUs that affinity and the job's quota allow. */
int machine_cpus(void);

/* The logical CPUs that are online, whoever may use them. */
int machine_cpus_online(void);

/* Bytes of second-level cache for each logical CPU: a cache's size over the CPUs that share it,
 * held between MACHINE_CACHE_MIN and MACHINE_CACHE_MAX. It is read once, for the first CPU that the
 * process may use, and is MACHINE_CACHE_USUAL if the system does not tell. */
uint64_t machine_cache_bytes(void);

/* The same for one CPU, as the system gives it, or 0. `root` is as for machine_cpu_celsius. */
uint64_t machine_cache_share(const char *root, int cpu);

struct machine_name machine_cpu_name(void);
struct machine_name machine_host_name(void);

/* Such as "Linux 6.8.0 x86_64". */
struct machine_name machine_system_name(void);

/* The hottest sensor of any CPU, or NaN if there is none. `root` is the folder that holds sys/: ""
 * on a live system. */
double machine_cpu_celsius(const char *root);

/* base/os/memory_limit.h has how much of it the process may take. */
uint64_t machine_memory_installed(void);

uint64_t machine_resident_bytes(void);
uint64_t machine_peak_resident_bytes(void);

/* Random bits from the system. Returns an errno. */
int machine_random(uint64_t *word);

#endif
