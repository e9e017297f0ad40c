/* File descriptors: keeping files away from the standard three, and learning of late write errors.
 *
 * A new descriptor gets the lowest free number. So in a process whose standard error is closed, the
 * next file to be opened would receive whatever anyone prints there. */
#ifndef MILU_BASE_OS_FILE_H
#define MILU_BASE_OS_FILE_H

#include <stdbool.h>

/* Gives each closed standard descriptor a placeholder, on which reads and writes still fail with
 * EBADF. For the start of a program; the library must leave its host's descriptors alone. */
void descriptor_reserve_standard(void);

/* As openat with O_CLOEXEC and mode 0666, but the result is never 0, 1 or 2. */
int descriptor_open(int folder, const char *path, int flags);

bool descriptor_writable(int descriptor);

/* Returns the errno that closing the file would give, or 0, but keeps it open. NFS and FUSE may
 * report a full disk or a spent quota no earlier than that. */
int descriptor_flush(int descriptor);

/* Makes a file or a folder durable, then does as descriptor_flush. It is no error that the thing
 * has no way to be synced, as with a pipe, or a folder on some shared file systems. */
int descriptor_sync(int descriptor);

#endif
