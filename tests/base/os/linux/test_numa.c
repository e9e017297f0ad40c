#include <linux/mempolicy.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/os/linux/numa_nodes.h"
#include "base/os/mapping.h"
#include "support/folder.h"

static uint64_t nodes_of(uint64_t cpus) {
    return numa_nodes_of(".", &(struct cpu_mask){{cpus}}).words[0];
}

/* Node 3 has memory and no CPU. */
static void only_nodes_with_the_cpus_and_the_memory_count(void **state) {
    (void)state;
    assert_int_equal(nodes_of(0xffff), 0);
    folder_write("sys/devices/system/node/node0/cpulist", "0-1,8-9\n");
    folder_write("sys/devices/system/node/node1/cpulist", "2-3,10-11\n");
    folder_write("sys/devices/system/node/node2/cpulist", "4-7,12-15\n");
    folder_write("sys/devices/system/node/node3/cpulist", "\n");
    folder_write("proc/self/status", "Mems_allowed:\t0f\nMems_allowed_list:\t0-3\n");
    assert_int_equal(nodes_of(0xffff), 7);
    assert_int_equal(nodes_of(0x0c0c), 2);
    assert_int_equal(nodes_of(0x8001), 5);
    folder_write("proc/self/status", "Mems_allowed_list:\t0,2-3\n");
    assert_int_equal(nodes_of(0xffff), 5);
}

static int policy_at(void *memory) {
    int policy = -1;
    syscall(SYS_get_mempolicy, &policy, NULL, 0L, memory, (long)MPOL_F_ADDR);
    return policy;
}

/* Containers may forbid these calls, and the memory must then stay as it was. */
static void a_policy_of_the_process_is_left_alone(void **state) {
    (void)state;
    enum { BYTES = 1 << 20 };
    struct cpu_mask cpus = machine_affinity(), nodes = numa_nodes_of("", &cpus);
    char *memory = host_try_map(BYTES);
    bool allowed = syscall(SYS_set_mempolicy, (long)MPOL_BIND, nodes.words, 1025L) == 0;
    assert_false(numa_interleave_on(memory, BYTES, &nodes));
    assert_int_not_equal(policy_at(memory), MPOL_INTERLEAVE);
    syscall(SYS_set_mempolicy, (long)MPOL_DEFAULT, NULL, 0L);
    assert_int_equal(numa_interleave_on(memory, BYTES, &nodes), allowed);
    assert_int_equal(policy_at(memory + BYTES - 1) == MPOL_INTERLEAVE, allowed);
    host_unmap(memory, BYTES);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_in_folder(only_nodes_with_the_cpus_and_the_memory_count),
        cmocka_unit_test(a_policy_of_the_process_is_left_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
