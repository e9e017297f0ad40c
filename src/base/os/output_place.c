#include "base/os/output_place.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/count.h"
#include "base/word.h"

enum { LINKS_MAX = 40 };

milu_status output_fail(struct context *context, const struct output *output, int error) {
    if (error == EPIPE)
        return context_fail(context, MILU_CLOSED, "the reader of %s went away", output->name);
    bool full = error == ENOSPC || error == EDQUOT || error == EFBIG;
    return context_fail(context, full ? MILU_NO_MEMORY : MILU_IO, "cannot write %s: %s; %s",
                        output->name, strerror(error),
                        full ? "make room or write elsewhere" : "choose another place");
}

bool output_same_file(const struct stat *a, const struct stat *b) {
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static bool is_standard_output(const struct stat *file) {
    struct stat standard;
    return fstat(STDOUT_FILENO, &standard) == 0 && output_same_file(file, &standard);
}

static size_t folder_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (size_t)(slash - path) + 1 : 0;
}

void output_folder_of(char folder[PATH_MAX], const char *path) {
    snprintf(folder, PATH_MAX, "%.*s.", (int)folder_length(path), path);
}

/* Unlike realpath, also follows a link to a file that does not exist yet. Returns an errno. */
static int follow_links(char target[PATH_MAX], const char *path) {
    char link[PATH_MAX];
    size_t kept = 0;
    for (int links = 0; links <= LINKS_MAX; links++) {
        if (kept + strlen(path) + sizeof OUTPUT_PARTIAL_SUFFIX > PATH_MAX)
            return ENAMETOOLONG;
        memcpy(target + kept, path, strlen(path) + 1);
        ssize_t length = readlink(target, link, sizeof link - 1);
        if (length < 0)
            return 0;
        link[length] = '\0';
        kept = link[0] == '/' ? 0 : folder_length(target);
        path = link;
    }
    return ELOOP;
}

int output_locate(struct output *output, const char *path) {
    *output = (struct output){.descriptor = -1, .name = path};
    if (strcmp(path, "-") == 0) {
        output->name = "standard output";
        output->in_place = true;
        return 0;
    }
    struct stat file;
    if (stat(path, &file) == 0) {
        if (S_ISDIR(file.st_mode))
            return EISDIR;
        /* Renaming over the file behind /dev/stdout would drop what the shell put there. */
        output->in_place = is_standard_output(&file);
        if (output->in_place)
            return 0;
        if (access(path, W_OK) != 0)
            return errno;
        output->in_place = !S_ISREG(file.st_mode);
    } else if (errno != ENOENT || !*path) {
        return errno;
    }
    if (output->in_place)
        return snprintf(output->target, PATH_MAX, "%s", path) < PATH_MAX ? 0 : ENAMETOOLONG;

    int error = follow_links(output->target, path);
    if (error)
        return error;
    char folder[PATH_MAX];
    output_folder_of(folder, output->target);
    return access(folder, W_OK | X_OK) == 0 ? 0 : errno;
}

/* Leaves *disk alone unless the output is a regular file. */
static bool find_disk(struct file_system *disk, const struct output *output) {
    struct stat file;
    if (output->in_place)
        return !*output->target && fstat(STDOUT_FILENO, &file) == 0 && S_ISREG(file.st_mode) &&
               file_system_of_descriptor(disk, STDOUT_FILENO) == 0;
    char folder[PATH_MAX];
    output_folder_of(folder, output->target);
    return file_system_of_path(disk, folder) == 0;
}

struct output_claim output_claim(const char *path, uint64_t bytes) {
    struct output output;
    struct output_claim claim = {.disk.block_bytes = 1};
    int error = output_locate(&output, path);
    if (error == EISDIR) /* the name of a set need not be free for a file */
        error = follow_links(output.target, path);
    if (error || !find_disk(&claim.disk, &output))
        return claim;
    struct stat partial;
    stpcpy(stpcpy(output.partial, output.target), OUTPUT_PARTIAL_SUFFIX);
    bool begun = !output.in_place && stat(output.partial, &partial) == 0;
    claim.bytes = sub_saturating(bytes, begun ? (uint64_t)partial.st_blocks * S_BLKSIZE : 0);
    return claim;
}

milu_status output_check_room(struct context *context, const struct output *output, uint64_t bytes,
                              struct output_set set) {
    struct file_system disk = {.free_bytes = UINT64_MAX, .free_inodes = UINT64_MAX};
    find_disk(&disk, output);
    if (set.bytes > disk.free_bytes)
        return context_fail(context, MILU_NO_MEMORY,
                            "%s%s needs %s and its disk has %s free; make room or write elsewhere",
                            set.files > 1 ? "the set of " : "", output->name,
                            count_bytes(set.bytes).text, count_bytes(disk.free_bytes).text);
    if (set.files > disk.free_inodes)
        return context_fail(
            context, MILU_NO_MEMORY,
            "%s needs inodes for %s more file%s and its disk has %s; make room or write elsewhere",
            output->name, count_grouped(set.files).text, set.files == 1 ? "" : "s",
            count_grouped(disk.free_inodes).text);
    struct rlimit limit;
    if (!output->in_place && getrlimit(RLIMIT_FSIZE, &limit) == 0 && bytes > limit.rlim_cur)
        return context_fail(
            context, MILU_NO_MEMORY, "%s needs %s and files are limited to %s; raise 'ulimit -f'",
            output->name, count_bytes(bytes).text, count_bytes(limit.rlim_cur).text);
    return MILU_OK;
}

milu_status output_probe(struct context *context, const char *path, uint64_t bytes) {
    struct output output;
    int error = output_locate(&output, path);
    return error ? output_fail(context, &output, error)
                 : output_check_room(context, &output, bytes,
                                     (struct output_set){bytes, !output.in_place});
}

milu_status output_probe_part(struct context *context, const char *path, uint64_t bytes,
                              struct output_set set) {
    struct output output;
    int error = output_locate(&output, path);
    if (error)
        return output_fail(context, &output, error);
    if (output.in_place)
        return context_fail(context, MILU_IO, "%s is not a regular file; choose another name",
                            path);
    return output_check_room(context, &output, bytes, set);
}
