/* How much free space a file system has, and whether that space is really memory. */
#ifndef MILU_BASE_OS_FILE_SYSTEM_H
#define MILU_BASE_OS_FILE_SYSTEM_H

#include <stdbool.h>
#include <stdint.h>

/* For what a file system does not count. Sizes can be added to it without overflow. */
#define FILE_SYSTEM_UNLIMITED (UINT64_MAX / 2)

struct file_system {
    uint64_t device;
    uint64_t free_bytes, free_inodes;
    uint64_t block_bytes; /* a file takes a whole number of these */
    bool in_memory;       /* tmpfs or ramfs */
    bool is_remote;       /* of a kind that the nodes of a cluster share */
};

/* Both return an errno, and leave *system alone after a failure. */
int file_system_of_path(struct file_system *system, const char *path);
int file_system_of_file(struct file_system *system, int file);

/* The longest file that `ulimit -f` allows the process, or UINT64_MAX. */
uint64_t file_system_size_limit(void);

/* The most files that the process can have open, after file_system_raise_open_limit. */
uint64_t file_system_open_limit(void);

/* Raises `ulimit -n` as far as the process is allowed. */
void file_system_raise_open_limit(void);

#endif
