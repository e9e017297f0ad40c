/* Open files, as descriptors. A function that returns an int gives 0 or an errno.
 *
 * A new descriptor gets the lowest free number. So in a process whose standard error is closed, the
 * next file to be opened would receive whatever anyone prints there. No file opened here gets one
 * of the three standard numbers, and none is inherited by a child process.
 *
 * On Windows the other numbers are milu's own, and mean nothing to the C library. */
#ifndef MILU_BASE_OS_FILE_H
#define MILU_BASE_OS_FILE_H

#include "base/context.h"
#include "base/os/libc.h"
#include "base/os/system.h"

enum { FILE_NONE = -1, FILE_STDIN, FILE_STDOUT, FILE_STDERR };

/* In place of an open folder: the path counts from the working folder. */
enum { FOLDER_WORKING = -100 };

enum file_mode {
    FILE_READ = 1 << 0,
    FILE_WRITE = 1 << 1,
    FILE_CREATE = 1 << 2,  /* if it is missing */
    FILE_NEW = 1 << 3,     /* create it, or fail with EEXIST */
    FILE_NO_LINK = 1 << 4, /* refuse a symbolic link */
    FILE_NO_WAIT = 1 << 5, /* do not block on a named pipe */
    FILE_DIRECT = 1 << 6,  /* bypass the page cache */
    FILE_FOLDER = 1 << 7   /* a folder, to sync it or to name files in it */
};

struct file_info {
    bool regular, folder;
    uint64_t bytes, allocated_bytes;
    uint64_t device, id; /* the two identify the file */
};

/* `mode` is a set of file_mode flags. *file is FILE_NONE after a failure. */
int file_open(int *file, int folder, const char *path, unsigned mode);

/* A file in the folder at `path` that has no name, and so goes when it is closed. */
int file_open_temporary(int *file, const char *path);

/* Takes FILE_NONE. */
void file_close(int file);

/* Sequential access to a file, a pipe or a device. These wait as long as the other end takes, and
 * give ECANCELED once the context is cancelled and a signal interrupts the wait. */

/* `mode` is FILE_READ or FILE_WRITE. A NULL path stands for standard input or output. */
int file_open_stream(const struct context *context, int *file, const char *path, unsigned mode);

/* Reads at least one byte and at most `capacity`, or none at the end of the file. */
int file_read(const struct context *context, int file, void *data, uint64_t capacity,
              uint64_t *bytes);
int file_write(const struct context *context, int file, const void *data, uint64_t bytes);
int file_seek(int file, uint64_t offset);
int file_tell(int file, uint64_t *offset);

/* Random access, safe from several threads. Both move every byte; EBADMSG if the file ends early.
 */
int file_read_at(int file, void *data, uint64_t bytes, uint64_t offset);
int file_write_at(int file, const void *data, uint64_t bytes, uint64_t offset);

/* Reads a file's first `limit` bytes, or all that it has, and adds a NUL. The caller frees *text,
 * even after a failure. */
int file_read_text(int file, char **text, uint64_t *bytes, uint64_t limit);

int file_resize(int file, uint64_t bytes);

/* Lengthens a file and allocates its blocks. Where the file system cannot allocate ahead, a full
 * disk shows at a write instead. */
int file_reserve(int file, uint64_t bytes);

/* Starts to write what is cached, without waiting. */
void file_write_behind(int file);

/* Called at intervals, these pass a large file through a small part of the page cache. The first
 * waits for the writes that its last call started, frees their pages, and starts the next. The
 * second frees those pages of the first `bytes`, which must not be 0, that need no writing. */
int file_release_written(int file);
void file_release_clean(int file, uint64_t bytes);

/* Gives the error that closing the file would, but keeps it open. NFS and FUSE may report a full
 * disk or a spent quota no earlier than that. */
int file_flush(int file);

/* Makes a file or a folder durable, then does as file_flush. It is no error that the thing has no
 * way to be synced, as with a pipe, or a folder on some shared file systems. */
int file_sync(int file);

/* Locks a file until it is closed. False if another process holds the lock, or if the last holder
 * has meanwhile renamed or removed the file at `path`. Some cluster file systems have no locks,
 * and there it succeeds. */
bool file_lock(int file, int folder, const char *path);

/* Gives a file the owner and mode of the one at `path`, as far as that is allowed. */
void file_copy_permissions(int file, const char *path);

/* Both leave *info alone after a failure. The second follows symbolic links. */
int file_info(struct file_info *info, int file);
int file_info_at(struct file_info *info, const char *path);

static inline bool file_same(const struct file_info *a, const struct file_info *b) {
    return a->device == b->device && a->id == b->id;
}

bool file_is_writable(int file);

/* Whether it is a pipe whose reader has gone. */
bool file_is_broken_pipe(int file);

/* Whether 4 KiB can be written without waiting, and would leave a pipe half empty. */
bool file_has_room(int file);

bool file_is_terminal(int file);

/* 80 if the terminal does not say. */
int file_terminal_columns(int file);

/* Whether an errno means that a disk, a quota or `ulimit -f` is exhausted. */
bool file_error_is_full(int error);

/* The errno of the call of stdio that has just failed; never 0. */
int file_stdio_error(void);

/* Gives each closed standard descriptor a placeholder, on which reads and writes still fail with
 * EBADF. For the start of a program; the library must leave its host's descriptors alone. */
void file_reserve_standard(void);

#endif
