#include "base/os/machine.h"

#include <stdlib.h>

#include "base/os/thread.h"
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

static uint64_t cache_bytes;

static void read_cache_bytes(void) {
    struct cpu_mask mask = machine_affinity();
    int cpu = 0;
    while (cpu < MACHINE_CPUS_MAX - 1 && !cpu_mask_has(&mask, cpu))
        cpu++;
    uint64_t share = machine_cache_share("", cpu);
    cache_bytes = share ? word_min(word_max(share, MACHINE_CACHE_MIN), MACHINE_CACHE_MAX)
                        : MACHINE_CACHE_USUAL;
}

uint64_t machine_cache_bytes(void) {
    static struct once once;
    once_run(&once, read_cache_bytes);
    return cache_bytes;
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
