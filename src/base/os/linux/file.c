#include "base/os/file.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/os/native.h"

_Static_assert(FOLDER_WORKING == AT_FDCWD, "folders go to the system as they are");

enum { STANDARD_FILES = 3 };

static bool is_standard(int file) {
    return file >= 0 && file < STANDARD_FILES;
}

/* Returns a bit for each descriptor that it filled. The placeholder is a folder and not /dev/null,
 * so that writing to /dev/stdout, which opens it anew, fails too. */
static unsigned fill_closed(int flags) {
    unsigned filled = 0;
    int placeholder;
    while (is_standard(placeholder = open("/", O_PATH | flags)))
        filled |= 1U << placeholder;
    file_close(placeholder);
    return filled;
}

void file_reserve_standard(void) {
    fill_closed(0);
}

static int open_flags(unsigned mode) {
    int access = !(mode & FILE_WRITE) ? O_RDONLY : mode & FILE_READ ? O_RDWR : O_WRONLY;
    return access | O_CLOEXEC | O_NOCTTY | (mode & FILE_CREATE ? O_CREAT : 0) |
           (mode & FILE_NEW ? O_CREAT | O_EXCL : 0) | (mode & FILE_NO_LINK ? O_NOFOLLOW : 0) |
           (mode & FILE_NO_WAIT ? O_NONBLOCK : 0) | (mode & FILE_DIRECT ? O_DIRECT : 0) |
           (mode & FILE_FOLDER ? O_DIRECTORY : 0);
}

/* Moving a descriptor up after opening it would leave a moment in which another thread can print
 * into the file, so the low numbers are filled first. Another thread may still free one of them
 * meanwhile. The file is then opened again, and made again if it was new. */
int file_open(int *file, int folder, const char *path, unsigned mode) {
    unsigned filled = fill_closed(O_CLOEXEC);
    while (is_standard(*file = openat(folder, path, open_flags(mode), 0666))) {
        filled |= 1U << *file;
        if (mode & FILE_NEW)
            path_remove(folder, path);
    }
    int error = *file < 0 ? errno : 0;
    for (int standard = 0; standard < STANDARD_FILES; standard++)
        if (filled >> standard & 1)
            close(standard);
    return error;
}

int native_duplicate(int *copy, int file) {
    *copy = fcntl(file, F_DUPFD_CLOEXEC, STANDARD_FILES);
    return *copy < 0 ? errno : 0;
}

int file_open_temporary(int *file, const char *path) {
    struct path name = path_format("%s/milu-XXXXXX", path);
    int named = *file = mkostemp(name.text, O_CLOEXEC);
    if (named < 0)
        return errno;
    unlink(name.text);
    int error = native_duplicate(file, named);
    close(named);
    return error;
}

void file_close(int file) {
    if (file >= 0)
        close(file);
}

/* EAGAIN means that the parent process made a pipe non-blocking. */
int native_transfer(uint64_t *moved, int file, enum direction direction, void *data,
                    uint64_t bytes) {
    bool writing = direction == DIRECTION_WRITE;
    ssize_t result = writing ? write(file, data, bytes) : read(file, data, bytes);
    *moved = result < 0 ? 0 : (uint64_t)result;
    if (result >= 0 || errno != EAGAIN)
        return result < 0 ? errno : 0;
    poll(&(struct pollfd){.fd = file, .events = writing ? POLLOUT : POLLIN}, 1, -1);
    return EINTR;
}

int file_seek(int file, uint64_t offset) {
    return lseek(file, (off_t)offset, SEEK_SET) < 0 ? errno : 0;
}

int file_tell(int file, uint64_t *offset) {
    off_t at = lseek(file, 0, SEEK_CUR);
    *offset = at < 0 ? 0 : (uint64_t)at;
    return at < 0 ? errno : 0;
}

int native_transfer_at(uint64_t *moved, int file, enum direction direction, void *data,
                       uint64_t bytes, uint64_t offset) {
    ssize_t result = direction == DIRECTION_WRITE ? pwrite(file, data, bytes, (off_t)offset)
                                                  : pread(file, data, bytes, (off_t)offset);
    *moved = result < 0 ? 0 : (uint64_t)result;
    return result < 0 ? errno : 0;
}

int file_resize(int file, uint64_t bytes) {
    return ftruncate(file, (off_t)bytes) == 0 ? 0 : errno;
}

int file_reserve(int file, uint64_t bytes) {
    while (fallocate(file, 0, 0, (off_t)bytes) != 0)
        if (errno != EINTR)
            return errno == EOPNOTSUPP ? file_resize(file, bytes) : errno;
    return 0;
}

void file_write_behind(int file) {
    sync_file_range(file, 0, 0, SYNC_FILE_RANGE_WRITE);
}

/* Linux reports a failed write once, so one that the wait finds would not come again at fsync. */
int file_release_written(int file) {
    if (sync_file_range(file, 0, 0, SYNC_FILE_RANGE_WAIT_BEFORE | SYNC_FILE_RANGE_WRITE) != 0 &&
        errno != ENOSYS && errno != EINVAL && errno != ENOTSUP)
        return errno;
    posix_fadvise(file, 0, 0, POSIX_FADV_DONTNEED);
    return 0;
}

void file_release_clean(int file, uint64_t bytes) {
    posix_fadvise(file, 0, (off_t)bytes, POSIX_FADV_DONTNEED);
}

/* Linux flushes a file at every close, not only at the last. A lock outlives the copy. */
int file_flush(int file) {
    int copy;
    return native_duplicate(&copy, file) == 0 && close(copy) == 0 ? 0 : errno;
}

int file_sync(int file) {
    if (fsync(file) != 0 && errno != EINVAL && errno != ENOTSUP)
        return errno;
    return file_flush(file);
}

bool file_lock(int file, int folder, const char *path) {
    struct stat opened, named;
    return (flock(file, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) &&
           fstat(file, &opened) == 0 && fstatat(folder, path, &named, AT_SYMLINK_NOFOLLOW) == 0 &&
           opened.st_dev == named.st_dev && opened.st_ino == named.st_ino;
}

/* Only root may give a file away. A file that stays in another group gives that group no rights. */
void file_copy_permissions(int file, const char *path) {
    struct stat model;
    if (stat(path, &model) != 0)
        return;
    bool same_group =
        fchown(file, model.st_uid, model.st_gid) == 0 || fchown(file, (uid_t)-1, model.st_gid) == 0;
    fchmod(file, model.st_mode & (same_group ? 0777 : 0707));
}

static int describe(struct file_info *info, const struct stat *facts) {
    *info = (struct file_info){.regular = S_ISREG(facts->st_mode),
                               .folder = S_ISDIR(facts->st_mode),
                               .bytes = (uint64_t)facts->st_size,
                               .allocated_bytes = (uint64_t)facts->st_blocks * S_BLKSIZE,
                               .device = facts->st_dev,
                               .id = facts->st_ino};
    return 0;
}

int file_info(struct file_info *info, int file) {
    struct stat facts;
    return fstat(file, &facts) == 0 ? describe(info, &facts) : errno;
}

int file_info_at(struct file_info *info, const char *path) {
    struct stat facts;
    return stat(path, &facts) == 0 ? describe(info, &facts) : errno;
}

bool file_is_writable(int file) {
    int flags = fcntl(file, F_GETFL);
    return flags >= 0 && (flags & O_ACCMODE) != O_RDONLY;
}

bool file_is_broken_pipe(int file) {
    struct pollfd state = {.fd = file};
    return poll(&state, 1, 0) > 0 && state.revents & POLLERR;
}

bool file_has_room(int file) {
    struct pollfd state = {.fd = file, .events = POLLOUT};
    int unread, capacity = fcntl(file, F_GETPIPE_SZ);
    if (capacity > 0 && ioctl(file, FIONREAD, &unread) == 0 && unread > capacity / 2)
        return false;
    return poll(&state, 1, 0) > 0 && state.revents & POLLOUT;
}

bool file_is_terminal(int file) {
    return isatty(file);
}

int file_terminal_columns(int file) {
    struct winsize size;
    return ioctl(file, TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col : 80;
}

bool file_error_is_full(int error) {
    return error == ENOSPC || error == EDQUOT || error == EFBIG;
}

int file_stdio_error(void) {
    return errno ? errno : EIO;
}
