#include "base/os/numa.h"

#include <linux/mempolicy.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/os/kernel_file.h"
#include "base/os/linux/numa_nodes.h"
#include "base/os/path.h"

enum { NODES_MAX = 1024 }; /* as many as Linux can have */

static bool overlap(const struct cpu_mask *a, const struct cpu_mask *b) {
    uint64_t common = 0;
    for (int i = 0; i < MACHINE_CPUS_MAX / 64; i++)
        common |= a->words[i] & b->words[i];
    return common != 0;
}

struct cpu_mask numa_nodes_of(const char *root, const struct cpu_mask *cpus) {
    struct cpu_mask allowed =
        kernel_file_list(path_format("%s/proc/self", root).text, "status", "Mems_allowed_list");
    struct cpu_mask nodes = {0};
    for (int node = 0; node < NODES_MAX; node++) {
        if (!cpu_mask_has(&allowed, node))
            continue;
        struct path folder = path_format("%s/sys/devices/system/node/node%d", root, node);
        struct cpu_mask own = kernel_file_list(folder.text, "cpulist", "");
        if (overlap(&own, cpus))
            cpu_mask_add(&nodes, node);
    }
    return nodes;
}

/* A range's policy would override the thread's. The kernel reads one bit fewer than it is told. */
bool numa_interleave_on(void *memory, uint64_t bytes, const struct cpu_mask *nodes) {
    int policy;
    return syscall(SYS_get_mempolicy, &policy, NULL, 0L, NULL, 0L) == 0 && policy == MPOL_DEFAULT &&
           syscall(SYS_mbind, memory, bytes, (long)MPOL_INTERLEAVE, nodes->words, NODES_MAX + 1L,
                   0L) == 0;
}

void numa_interleave(void *memory, uint64_t bytes) {
    struct cpu_mask cpus = machine_affinity(), nodes = numa_nodes_of("", &cpus);
    if (cpu_mask_count(&nodes) > 1)
        numa_interleave_on(memory, bytes, &nodes);
}
