#include "base/os/file_system.h"

#include <errno.h>
#include <linux/magic.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/statfs.h>

#include "base/word.h"

/* NFS, SMB, CIFS, CephFS, Lustre, GPFS, BeeGFS and PanFS, as GNU stat knows them. */
static bool is_remote(uint32_t type) {
    static const uint32_t types[] = {0x6969,     0xFE534D42, 0xFF534D42, 0x00C36400,
                                     0x0BD00BD0, 0x47504653, 0x19830326, 0xAAD7AAEA};
    bool found = false;
    for (unsigned i = 0; i < sizeof types / sizeof *types; i++)
        found |= type == types[i];
    return found;
}

/* A total of 0 means that there is no fixed number, as of ramfs's blocks or Btrfs's inodes. */
static struct file_system describe(const struct stat *file, const struct statfs *facts) {
    uint64_t block_bytes = word_max(1, (uint64_t)facts->f_frsize);
    return (struct file_system){
        .device = file->st_dev,
        .free_bytes = facts->f_blocks ? facts->f_bavail * block_bytes : FILE_SYSTEM_UNLIMITED,
        .free_inodes = facts->f_files ? facts->f_ffree : FILE_SYSTEM_UNLIMITED,
        .block_bytes = block_bytes,
        .in_memory = facts->f_type == TMPFS_MAGIC || facts->f_type == RAMFS_MAGIC,
        .is_remote = is_remote((uint32_t)facts->f_type)};
}

int file_system_of_path(struct file_system *system, const char *path) {
    struct stat file;
    struct statfs facts;
    if (stat(path, &file) != 0 || statfs(path, &facts) != 0)
        return errno;
    *system = describe(&file, &facts);
    return 0;
}

int file_system_of_file(struct file_system *system, int file) {
    struct stat info;
    struct statfs facts;
    if (fstat(file, &info) != 0 || fstatfs(file, &facts) != 0)
        return errno;
    *system = describe(&info, &facts);
    return 0;
}

uint64_t file_system_size_limit(void) {
    struct rlimit limit;
    return getrlimit(RLIMIT_FSIZE, &limit) == 0 ? limit.rlim_cur : UINT64_MAX;
}

uint64_t file_system_open_limit(void) {
    struct rlimit limit;
    return getrlimit(RLIMIT_NOFILE, &limit) == 0 ? limit.rlim_max : UINT64_MAX;
}

void file_system_raise_open_limit(void) {
    uint64_t most = file_system_open_limit();
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){most, most});
}
