#include "base/os/machine.h"

#include <stdlib.h>

#include "base/word.h"

int cpu_mask_count(const struct cpu_mask *mask) {
    int count = 0;
    for (int i = 0; i < MACHINE_CPUS_MAX / 64; i++)
        count += __builtin_popcountll(mask->words[i]);
    return count;
}

int machine_cpus(void) {
    struct cpu_mask mask = machine_affinity();
    return (int)word_max(1, word_min((uint64_t)cpu_mask_count(&mask), machine_cpu_quota()));
}

/* Of a list, the first number. */
static uint64_t count_in_variable(const char *name, uint64_t otherwise) {
    const char *setting = getenv(name);
    long long count = setting ? strtoll(setting, NULL, 10) : 0;
    return count > 0 ? (uint64_t)count : otherwise;
}

int machine_threads(void) {
    uint64_t threads = count_in_variable("OMP_NUM_THREADS", (uint64_t)machine_cpus());
    threads = word_min(threads, count_in_variable("OMP_THREAD_LIMIT", threads));
    return (int)word_min(threads, MACHINE_THREADS_MAX);
}
