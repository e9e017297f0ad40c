#include "base/os/cgroup.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/os/kernel_file.h"
#include "base/os/path.h"
#include "base/word.h"

typedef uint64_t group_limit(const char *folder, uint64_t own_files);

static uint64_t cpus_of(uint64_t quota, uint64_t period) {
    return quota == UINT64_MAX || period == 0 ? UINT64_MAX : ceil_div(quota, period);
}

static uint64_t cpus_v1(const char *folder, uint64_t own_files) {
    (void)own_files;
    return cpus_of(kernel_file_number(folder, "cpu.cfs_quota_us", "", UINT64_MAX),
                   kernel_file_number(folder, "cpu.cfs_period_us", "", 0));
}

static uint64_t cpus_v2(const char *folder, uint64_t own_files) {
    (void)own_files;
    char text[64]; /* "QUOTA PERIOD" */
    if (!kernel_file_text(text, sizeof text, folder, "cpu.max", ""))
        return UINT64_MAX;
    return cpus_of(kernel_file_number(folder, "cpu.max", "", UINT64_MAX),
                   strtoull(strchrnul(text, ' '), NULL, 10));
}

/* The file that holds a group's usage, and the keys of its parts in memory.stat. */
struct usage_names {
    const char *file, *active_cache, *inactive_cache, *tmpfs;
};

static uint64_t available_under(uint64_t limit, const char *folder, const struct usage_names *names,
                                uint64_t own_files) {
    if (limit >= UINT64_C(1) << 62) /* version 1 writes "no limit" as a huge number */
        return UINT64_MAX;
    uint64_t removable =
        kernel_file_number(folder, "memory.stat", names->active_cache, 0) +
        kernel_file_number(folder, "memory.stat", names->inactive_cache, 0) +
        word_min(own_files, kernel_file_number(folder, "memory.stat", names->tmpfs, 0));
    return sub_saturating(
        limit, sub_saturating(kernel_file_number(folder, names->file, "", 0), removable));
}

static uint64_t available_v1(const char *folder, uint64_t own_files) {
    static const struct usage_names names = {"memory.usage_in_bytes", "total_active_file",
                                             "total_inactive_file", "total_shmem"};
    /* The hierarchical limit also covers ancestors that a container cannot see. */
    uint64_t limit = word_min(
        kernel_file_number(folder, "memory.limit_in_bytes", "", UINT64_MAX),
        kernel_file_number(folder, "memory.stat", "hierarchical_memory_limit", UINT64_MAX));
    return available_under(limit, folder, &names, own_files);
}

static uint64_t available_v2(const char *folder, uint64_t own_files) {
    static const struct usage_names names = {"memory.current", "active_file", "inactive_file",
                                             "shmem"};
    /* Past memory.high the process lives, but is throttled to a crawl. */
    uint64_t limit = word_min(kernel_file_number(folder, "memory.max", "", UINT64_MAX),
                              kernel_file_number(folder, "memory.high", "", UINT64_MAX));
    return available_under(limit, folder, &names, own_files);
}

/* Visits a group and its ancestors. In a container only the last of them may exist. */
static uint64_t tightest_above(const char *root, const char *mount, char *group, group_limit *limit,
                               uint64_t own_files) {
    uint64_t tightest = UINT64_MAX;
    for (char *end = strchrnul(group, '\n'); end; end = strrchr(group, '/')) {
        *end = '\0';
        struct path folder = path_format("%s/sys/fs/cgroup/%s%s", root, mount, group);
        tightest = word_min(tightest, limit(folder.text, own_files));
    }
    return tightest;
}

static bool lists(char *controllers, const char *wanted) {
    while (controllers)
        if (strcmp(strsep(&controllers, ","), wanted) == 0)
            return true;
    return false;
}

static uint64_t tightest_limit(const char *root, const char *controller, group_limit *v1,
                               group_limit *v2, uint64_t own_files) {
    char line[PATH_BYTES];
    FILE *file = fopen(path_format("%s/proc/self/cgroup", root).text, "re");
    if (!file)
        return UINT64_MAX;
    uint64_t tightest = UINT64_MAX;
    while (fgets(line, sizeof line, file)) { /* "ID:CONTROLLERS:GROUP"; version 2 lists none */
        char *group = line;
        strsep(&group, ":");
        char *controllers = strsep(&group, ":");
        if (group && !*controllers)
            tightest = word_min(tightest, tightest_above(root, "", group, v2, own_files));
        else if (group && lists(controllers, controller))
            tightest = word_min(tightest, tightest_above(root, controller, group, v1, own_files));
    }
    fclose(file);
    return tightest;
}

uint64_t cgroup_cpus(const char *root) {
    return tightest_limit(root, "cpu", cpus_v1, cpus_v2, 0);
}

uint64_t cgroup_memory_available(const char *root, uint64_t own_files) {
    return tightest_limit(root, "memory", available_v1, available_v2, own_files);
}
