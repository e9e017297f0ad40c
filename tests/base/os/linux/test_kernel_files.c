#include <math.h>

#include "base/os/cgroup.h"
#include "base/os/linux/cpu_name.h"
#include "base/os/machine.h"
#include "support/folder.h"

static void no_control_groups_mean_no_limits(void **state) {
    (void)state;
    assert_int_equal(cgroup_cpus("."), UINT64_MAX);
    folder_write("proc/self/cgroup", "0::/job\n4:memory:/\n3:cpu,cpuacct:/\n");
    folder_write("sys/fs/cgroup/job/cpu.max", "max 100000\n");
    folder_write("sys/fs/cgroup/job/memory.max", "max\n");
    folder_write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
    folder_write("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
    folder_write("sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n");
    assert_int_equal(cgroup_cpus("."), UINT64_MAX);
    assert_int_equal(cgroup_memory_available(".", 0), UINT64_MAX);
}

static void version_2_takes_the_tightest_ancestor(void **state) {
    (void)state;
    folder_write("proc/self/cgroup", "0::/job/step\n");
    folder_write("sys/fs/cgroup/job/cpu.max", "250000 100000\n");
    folder_write("sys/fs/cgroup/job/step/cpu.max", "800000 100000\n");
    assert_int_equal(cgroup_cpus("."), 3);

    folder_write("sys/fs/cgroup/job/step/memory.max", "8000\n");
    folder_write("sys/fs/cgroup/job/memory.max", "10000\n");
    folder_write("sys/fs/cgroup/job/memory.current", "7000\n");
    folder_write("sys/fs/cgroup/job/memory.stat",
                 "file 5000\ninactive_file 1000\nactive_file 500\nshmem 300\n");
    assert_int_equal(cgroup_memory_available(".", 0), 4500);
    assert_int_equal(cgroup_memory_available(".", 200), 4700);
    assert_int_equal(cgroup_memory_available(".", 2000), 4800);
    folder_write("sys/fs/cgroup/job/memory.high", "5000\n");
    assert_int_equal(cgroup_memory_available(".", 0), 0);
}

static void version_1_in_a_container_sees_only_the_top(void **state) {
    (void)state;
    folder_write("proc/self/cgroup",
                 "5:cpuset:/other\n4:cpu,cpuacct:/docker/a\n3:memory:/docker/a\n");
    folder_write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "200000\n");
    folder_write("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
    folder_write("sys/fs/cgroup/cpu/other/cpu.cfs_quota_us", "100000\n");
    folder_write("sys/fs/cgroup/cpu/other/cpu.cfs_period_us", "100000\n");
    assert_int_equal(cgroup_cpus("."), 2);

    folder_write("sys/fs/cgroup/memory/memory.limit_in_bytes", "10000\n");
    folder_write("sys/fs/cgroup/memory/memory.usage_in_bytes", "3000\n");
    folder_write("sys/fs/cgroup/memory/memory.stat", "total_inactive_file 2000\n");
    assert_int_equal(cgroup_memory_available(".", 0), 9000);
}

static void an_arm_cpu_is_named_by_its_numbers(void **state) {
    (void)state;
    assert_string_equal(cpu_name_in(".").text, "CPU");
    folder_write("cpuinfo", "processor\t: 0\nmodel\t\t: 17\nmodel name\t: AMD EPYC\n");
    assert_string_equal(cpu_name_in(".").text, "AMD EPYC");
    folder_write("cpuinfo", "processor\t: 0\nCPU implementer\t: 0x41\nCPU part\t: 0xd4f\n");
    assert_string_equal(cpu_name_in(".").text, "Arm Neoverse V2");
    folder_write("cpuinfo", "CPU implementer\t: 0x61\nCPU part\t: 0x022\n");
    assert_string_equal(cpu_name_in(".").text, "Apple part 0x022");
    folder_write("cpuinfo", "CPU implementer\t: 0x07\nCPU part\t: 0xd4f\n");
    assert_string_equal(cpu_name_in(".").text, "ARM64 implementer 0x07 part 0xd4f");
}

static void only_sensors_on_a_cpu_count(void **state) {
    (void)state;
    folder_write("sys/class/hwmon/hwmon0/name", "nvme\n");
    folder_write("sys/class/hwmon/hwmon0/temp1_input", "99000\n");
    assert_true(isnan(machine_cpu_celsius(".")));
    folder_write("sys/class/hwmon/hwmon1/name", "coretemp\n");
    folder_write("sys/class/hwmon/hwmon1/temp1_input", "61000\n");
    folder_write("sys/class/hwmon/hwmon1/temp12_input", "72500\n");
    assert_true(machine_cpu_celsius(".") == 72.5);
}

#define CACHES "sys/devices/system/cpu/cpu4/cache/"

static void a_cache_is_divided_among_the_cpus_that_share_it(void **state) {
    (void)state;
    assert_int_equal(machine_cache_share(".", 4), 0);
    folder_write(CACHES "index0/type", "Data\n");
    folder_write(CACHES "index0/level", "1\n");
    folder_write(CACHES "index0/size", "48K\n");
    folder_write(CACHES "index1/type", "Instruction\n");
    folder_write(CACHES "index1/level", "2\n");
    folder_write(CACHES "index1/size", "512K\n");
    assert_int_equal(machine_cache_share(".", 4), 0);
    folder_write(CACHES "index2/type", "Unified\n");
    folder_write(CACHES "index2/level", "2\n");
    folder_write(CACHES "index2/size", "2048K\n");
    assert_int_equal(machine_cache_share(".", 4), 2 << 20);
    folder_write(CACHES "index2/shared_cpu_list", "4,196\n");
    assert_int_equal(machine_cache_share(".", 4), 1 << 20);
    folder_write(CACHES "index2/shared_cpu_list", "4-7,68-71\n");
    assert_int_equal(machine_cache_share(".", 4), 256 << 10);
    assert_in_range(machine_cache_bytes(), MACHINE_CACHE_MIN, MACHINE_CACHE_MAX);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_in_folder(a_cache_is_divided_among_the_cpus_that_share_it),
        test_in_folder(only_sensors_on_a_cpu_count),

        test_in_folder(no_control_groups_mean_no_limits),
        test_in_folder(version_2_takes_the_tightest_ancestor),
        test_in_folder(version_1_in_a_container_sees_only_the_top),
        test_in_folder(an_arm_cpu_is_named_by_its_numbers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
