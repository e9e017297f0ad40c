#include "base/output.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/os/file.h"
#include "base/os/output_place.h"
#include "base/word.h"

enum { CLAIM_ATTEMPTS = 4, WRITE_BYTES_MAX = 16 << 20, WRITE_BEHIND_BYTES = 1 << 20 };

/* Some cluster file systems have no locks. Only a lock that another process holds is a refusal.
 * The name is checked afterwards because the last holder may have renamed or removed the file. */
static bool lock_named(int descriptor, const char *path) {
    struct stat opened;
    struct stat named;
    return (flock(descriptor, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) &&
           fstat(descriptor, &opened) == 0 && lstat(path, &named) == 0 &&
           output_same_file(&opened, &named);
}

/* Always makes a new file, so that a stale one passes on neither its mode nor its hard links. */
static milu_status claim_partial(struct context *context, struct output *output) {
    char partial[PATH_MAX];
    stpcpy(stpcpy(partial, output->target), OUTPUT_PARTIAL_SUFFIX);
    for (int attempt = 0; attempt < CLAIM_ATTEMPTS; attempt++) {
        int descriptor = descriptor_open(AT_FDCWD, partial, O_WRONLY | O_CREAT | O_EXCL);
        bool created = descriptor >= 0;
        if (!created && errno != EEXIST)
            return output_fail(context, output, errno);
        if (!created)
            descriptor = descriptor_open(AT_FDCWD, partial, O_RDWR | O_NOFOLLOW | O_NONBLOCK);
        if (descriptor < 0 && errno == ENOENT)
            continue;
        if (descriptor < 0)
            return context_fail(context, MILU_IO, "cannot reclaim %s: %s; remove it", partial,
                                strerror(errno));
        bool locked = lock_named(descriptor, partial);
        if (locked && created) {
            output->descriptor = descriptor;
            memcpy(output->partial, partial, strlen(partial) + 1);
            return MILU_OK;
        }
        int error = locked && unlink(partial) != 0 ? errno : 0;
        close(descriptor);
        if (error)
            return output_fail(context, output, error);
    }
    return context_fail(context, MILU_IO,
                        "another run is writing %s; wait for it or choose another name",
                        output->name);
}

/* Best effort: only root may give a file away, and some file systems have no modes. */
static void inherit_permissions(const struct output *output) {
    struct stat old;
    if (stat(output->target, &old) != 0)
        return;
    bool same_group = fchown(output->descriptor, old.st_uid, old.st_gid) == 0 ||
                      fchown(output->descriptor, (uid_t)-1, old.st_gid) == 0;
    fchmod(output->descriptor, old.st_mode & (same_group ? 0777 : 0707));
}

static milu_status open_in_place(struct context *context, struct output *output) {
    if (!*output->target && !descriptor_writable(STDOUT_FILENO))
        return output_fail(context, output, EBADF);
    do { /* a named pipe blocks until it has a reader */
        TRY(context_poll(context));
        output->descriptor = *output->target
                                 ? descriptor_open(AT_FDCWD, output->target, O_WRONLY | O_NOCTTY)
                                 : fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 3);
    } while (output->descriptor < 0 && errno == EINTR);
    return output->descriptor < 0 ? output_fail(context, output, errno) : MILU_OK;
}

milu_status output_init(struct context *context, struct output *output, const char *path,
                        uint64_t bytes) {
    int error = output_locate(output, path);
    if (error)
        return output_fail(context, output, error);
    TRY(output->in_place ? open_in_place(context, output) : claim_partial(context, output));
    if (!output->in_place)
        inherit_permissions(output);
    /* Only here, since a stale partial file took room. */
    milu_status status = output_check_room(context, output, bytes, (struct output_set){bytes, 0});
    if (status != MILU_OK)
        output_clear(output);
    return status;
}

milu_status output_init_nameless(struct context *context, struct output *output,
                                 const char *folder) {
    *output = (struct output){.name = folder, .in_place = true};
    snprintf(output->target, PATH_MAX, "%s/milu-XXXXXX", folder);
    output->descriptor = mkostemp(output->target, O_CLOEXEC);
    if (output->descriptor < 0)
        return output_fail(context, output, errno);
    unlink(output->target);
    return MILU_OK;
}

milu_status output_write(struct context *context, struct output *output, const void *data,
                         uint64_t bytes) {
    for (uint64_t done = 0; done < bytes;) {
        TRY(context_poll(context));
        ssize_t written = write(output->descriptor, (const char *)data + done,
                                word_min(bytes - done, WRITE_BYTES_MAX));
        if (written >= 0)
            done += (uint64_t)written;
        else if (errno == EAGAIN) /* the parent process made the pipe non-blocking */
            poll(&(struct pollfd){.fd = output->descriptor, .events = POLLOUT}, 1, -1);
        else if (errno != EINTR)
            return output_fail(context, output, errno);
    }
    if (!output->in_place && bytes >= WRITE_BEHIND_BYTES) /* leaves less for the final sync */
        sync_file_range(output->descriptor, 0, 0, SYNC_FILE_RANGE_WRITE);
    return MILU_OK;
}

milu_status output_rewind(struct context *context, struct output *output) {
    if (ftruncate(output->descriptor, 0) != 0 || lseek(output->descriptor, 0, SEEK_SET) != 0)
        return output_fail(context, output, errno);
    return MILU_OK;
}

/* Makes the rename survive a power cut. A folder that may be written but not read cannot be opened
 * for this. */
static milu_status sync_folder(struct context *context, const struct output *output) {
    char folder[PATH_MAX];
    output_folder_of(folder, output->target);
    int descriptor = descriptor_open(AT_FDCWD, folder, O_RDONLY | O_DIRECTORY);
    if (descriptor < 0)
        return MILU_OK;
    int error = descriptor_sync(descriptor);
    close(descriptor);
    return error ? output_fail(context, output, error) : MILU_OK;
}

/* Standard output is only flushed: whoever redirected it decides whether to wait for the disk. */
milu_status output_sync(struct context *context, struct output *output) {
    int error = *output->target ? descriptor_sync(output->descriptor)
                                : descriptor_flush(output->descriptor);
    if (error)
        return output_fail(context, output, error);
    return output->in_place ? MILU_OK : context_poll(context);
}

milu_status output_publish(struct context *context, struct output *output) {
    if (output->in_place)
        return MILU_OK;
    if (rename(output->partial, output->target) != 0)
        return output_fail(context, output, errno);
    output->partial[0] = '\0';
    return sync_folder(context, output);
}

milu_status output_commit(struct context *context, struct output *output) {
    TRY(output_sync(context, output));
    return output_publish(context, output);
}

milu_status output_park(struct context *context, struct output *output) {
    milu_status status = output_sync(context, output);
    if (status == MILU_OK)
        output->partial[0] = '\0';
    output_clear(output);
    return status;
}

static int locate_parked(struct output *output, const char *path) {
    int error = output_locate(output, path);
    if (!error && !output->in_place)
        stpcpy(stpcpy(output->partial, output->target), OUTPUT_PARTIAL_SUFFIX);
    return error;
}

milu_status output_commit_parked(struct context *context, const char *path) {
    struct output output;
    int error = locate_parked(&output, path);
    if (!error && rename(output.partial, output.target) != 0)
        error = errno;
    return error ? output_fail(context, &output, error) : MILU_OK;
}

void output_discard_parked(const char *path) {
    struct output output;
    if (locate_parked(&output, path) == 0)
        unlink(output.partial);
}

void output_clear(struct output *output) {
    if (*output->partial)
        unlink(output->partial); /* while it is still locked */
    close(output->descriptor);
}
