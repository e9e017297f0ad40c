/* What this machine allows the process, as Linux reports it at the time of the call. */
#ifndef MILU_BASE_OS_MACHINE_H
#define MILU_BASE_OS_MACHINE_H

#include <sched.h>
#include <stdbool.h>
#include <stdint.h>

/* MACHINE_CPUS_MAX is as many as Linux can have. */
enum { MACHINE_THREADS_MAX = 4096, MACHINE_CPUS_MAX = 8192 };

/* For the CPU_*_S macros and the affinity calls, with the size of `sets`. */
struct cpu_mask {
    cpu_set_t sets[MACHINE_CPUS_MAX / CPU_SETSIZE];
};

struct machine_name {
    char text[96];
};

/* The default thread count: OMP_NUM_THREADS, else machine_cpus(), and at most OMP_THREAD_LIMIT. */
int machine_threads(void);

/* Whether an OpenMP runtime in this process binds threads to places, as under OMP_PROC_BIND. It
 * then pins the first thread to one place before the program starts. */
bool machine_has_places(void);

/* The CPUs that the process was given: those of the calling thread, and those of every place. */
struct cpu_mask machine_affinity(void);

/* The logical CPUs that affinity and the cgroup quota allow. */
int machine_cpus(void);

/* The logical CPUs that are online, whoever may use them. */
int machine_cpus_online(void);

struct machine_name machine_cpu_name(void);

/* base/os/memory_limit.h has how much of it the process may take. */
uint64_t machine_memory_installed(void);

uint64_t machine_resident_bytes(void);
uint64_t machine_peak_resident_bytes(void);

#endif
