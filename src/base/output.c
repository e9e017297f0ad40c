#include "base/output.h"

#include <errno.h>
#include <string.h>

#include "base/count.h"
#include "base/word.h"

enum { CLAIM_ATTEMPTS = 4, WRITE_BEHIND_BYTES = 1 << 20 };

/* The status and message for an errno, which may be 0. */
static milu_status check(struct context *context, const struct output *output, int error) {
    if (!error)
        return MILU_OK;
    if (error == ECANCELED)
        TRY(context_poll(context));
    if (error == EPIPE)
        return context_fail(context, MILU_CLOSED, "the reader of %s went away", output->name);
    bool full = file_error_is_full(error);
    return context_fail(context, full ? MILU_NO_MEMORY : MILU_IO, "cannot write %s: %s; %s",
                        output->name, strerror(error),
                        full ? "make room or write elsewhere" : "choose another place");
}

static bool is_standard(const struct output *output) {
    return !*output->target.text;
}

static struct path partial_path(const struct output *output) {
    return path_format("%s.partial", output->target.text);
}

/* Decides how `path` is to be written, and checks the permissions for it. Returns an errno. */
static int locate(struct output *output, const char *path) {
    *output = (struct output){.file = FILE_NONE, .name = path, .in_place = true};
    if (strcmp(path, "-") == 0) {
        output->name = "standard output";
        return 0;
    }
    struct file_info info = {0}, standard = {0};
    int error = file_info_at(&info, path);
    bool exists = !error;
    /* Renaming over the file behind /dev/stdout would drop what the shell put there. */
    if (exists && file_info(&standard, FILE_STDOUT) == 0 && !info.folder &&
        file_same(&info, &standard))
        return 0;
    output->in_place = exists && !info.regular && !info.folder;
    if (exists)
        error = info.folder ? EISDIR : path_writable(path);
    if (error && (error != ENOENT || !*path))
        return error;
    if (output->in_place) {
        output->target = path_format("%s", path);
        return 0;
    }
    error = path_follow_links(&output->target, path);
    if (!error && strlen(partial_path(output).text) == PATH_BYTES - 1)
        return ENAMETOOLONG;
    return error ? error : path_writable(path_folder(output->target.text).text);
}

struct path output_partial_path(const char *path) {
    struct output output;
    return locate(&output, path) == 0 && !output.in_place ? partial_path(&output)
                                                          : (struct path){""};
}

/* Leaves *disk alone unless the output is a regular file. */
static bool find_disk(struct file_system *disk, const struct output *output) {
    struct file_info info = {0};
    if (!output->in_place)
        return file_system_of_path(disk, path_folder(output->target.text).text) == 0;
    return is_standard(output) && file_info(&info, FILE_STDOUT) == 0 && info.regular &&
           file_system_of_file(disk, FILE_STDOUT) == 0;
}

struct output_claim output_claim(const char *path, uint64_t bytes) {
    struct output output;
    struct output_claim claim = {.disk.block_bytes = 1};
    int error = locate(&output, path);
    if (error == EISDIR) /* the name of a set need not be free for a file */
        error = path_follow_links(&output.target, path);
    if (error || !find_disk(&claim.disk, &output))
        return claim;
    struct file_info partial = {0};
    if (!output.in_place)
        file_info_at(&partial, partial_path(&output).text);
    claim.bytes = sub_saturating(bytes, partial.allocated_bytes);
    return claim;
}

static bool is_name_of(const struct output *output, struct path path) {
    return path_names_match(path_name(output->target.text), path_name(path.text)) &&
           path_is_same(path_folder(output->target.text).text, path_folder(path.text).text);
}

bool output_collides(const char *a, const char *b) {
    struct output one, other;
    if (locate(&one, a) != 0 || locate(&other, b) != 0)
        return false;
    if (one.in_place || other.in_place) /* a device such as /dev/null takes any number */
        return is_standard(&one) && is_standard(&other) && strcmp(a, "/dev/null") != 0;
    return is_name_of(&one, other.target) || is_name_of(&one, partial_path(&other)) ||
           is_name_of(&other, partial_path(&one));
}

/* `bytes` in this file, and `set` on its disk. */
static milu_status check_space(struct context *context, const struct output *output, uint64_t bytes,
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
            output->name, count_grouped(set.files).text, count_plural(set.files),
            count_grouped(disk.free_inodes).text);
    uint64_t limit = file_system_size_limit();
    if (!output->in_place && bytes > limit)
        return context_fail(context, MILU_NO_MEMORY,
                            "%s needs %s and files are limited to %s; " ADVICE_FILE_SIZE,
                            output->name, count_bytes(bytes).text, count_bytes(limit).text);
    return MILU_OK;
}

milu_status output_probe(struct context *context, const char *path, uint64_t bytes) {
    struct output output;
    TRY(check(context, &output, locate(&output, path)));
    return check_space(context, &output, bytes, (struct output_set){bytes, !output.in_place});
}

milu_status output_probe_part(struct context *context, const char *path, uint64_t bytes,
                              struct output_set set) {
    struct output output;
    TRY(check(context, &output, locate(&output, path)));
    if (output.in_place)
        return context_fail(context, MILU_IO, "%s is not a regular file; choose another name",
                            path);
    return check_space(context, &output, bytes, set);
}

/* Always makes a new file, so that a stale one passes on neither its mode nor its hard links. */
static milu_status claim_partial(struct context *context, struct output *output) {
    struct path partial = partial_path(output);
    for (int attempt = 0; attempt < CLAIM_ATTEMPTS; attempt++) {
        int file, error = file_open(&file, FOLDER_WORKING, partial.text, FILE_WRITE | FILE_NEW);
        bool stale = error == EEXIST;
        if (stale)
            error = file_open(&file, FOLDER_WORKING, partial.text,
                              FILE_READ | FILE_WRITE | FILE_NO_LINK | FILE_NO_WAIT);
        if (stale && error == ENOENT)
            continue;
        if (stale && error)
            return context_fail(context, MILU_IO, "cannot reclaim %s: %s; remove it", partial.text,
                                strerror(error));
        TRY(check(context, output, error));
        bool locked = file_lock(file, FOLDER_WORKING, partial.text);
        if (locked && !stale) {
            output->file = file;
            output->owns_partial = true;
            file_copy_permissions(file, output->target.text);
            return MILU_OK;
        }
        error = locked ? path_remove(FOLDER_WORKING, partial.text) : 0;
        file_close(file);
        TRY(check(context, output, error));
    }
    return context_fail(context, MILU_IO,
                        "another run is writing %s; wait for it or choose another name",
                        output->name);
}

static milu_status open_in_place(struct context *context, struct output *output) {
    const char *path = is_standard(output) ? NULL : output->target.text;
    return check(context, output, file_open_stream(context, &output->file, path, FILE_WRITE));
}

milu_status output_init(struct context *context, struct output *output, const char *path,
                        uint64_t bytes) {
    TRY(check(context, output, locate(output, path)));
    TRY(output->in_place ? open_in_place(context, output) : claim_partial(context, output));
    /* Not before the claim, which frees the space of a stale partial file. */
    milu_status status = check_space(context, output, bytes, (struct output_set){bytes, 0});
    if (status != MILU_OK)
        output_clear(output);
    return status;
}

milu_status output_init_nameless(struct context *context, struct output *output,
                                 const char *folder) {
    *output = (struct output){.name = folder, .in_place = true};
    return check(context, output, file_open_temporary(&output->file, folder));
}

milu_status output_write(struct context *context, struct output *output, const void *data,
                         uint64_t bytes) {
    TRY(check(context, output, file_write(context, output->file, data, bytes)));
    if (output->in_place || bytes < WRITE_BEHIND_BYTES)
        return MILU_OK;
    /* This leaves less for the final sync, and the next write reuses the pages of earlier ones. On
     * a virtual machine, fresh pages cost three times as much as the writing. */
    file_write_behind(output->file);
    file_release_clean(output->file, INT64_MAX);
    return MILU_OK;
}

milu_status output_release_cache(struct context *context, struct output *output) {
    return output->in_place ? MILU_OK : check(context, output, file_release_written(output->file));
}

milu_status output_rewind(struct context *context, struct output *output) {
    TRY(check(context, output, file_resize(output->file, 0)));
    return check(context, output, file_seek(output->file, 0));
}

/* Standard output is only flushed: whoever redirected it decides whether to wait for the disk. */
milu_status output_sync(struct context *context, struct output *output) {
    int error = is_standard(output) ? file_flush(output->file) : file_sync(output->file);
    TRY(check(context, output, error));
    return output->in_place ? MILU_OK : context_poll(context);
}

/* On Windows, viewing the old file during a run is enough to block this. The work is then kept. */
static milu_status rename_partial(struct context *context, struct output *output) {
    struct path partial = partial_path(output);
    int error = path_rename(FOLDER_WORKING, partial.text, output->target.text);
    if (error != EBUSY || !output->owns_partial)
        return check(context, output, error);
    output->owns_partial = false;
    return context_fail(context, MILU_IO, "cannot replace %s: %s; the new file is complete, as %s",
                        output->name, strerror(error), partial.text);
}

/* Syncing the folder makes the rename survive a power cut. One that may be written but not read
 * cannot be opened for this. */
milu_status output_publish(struct context *context, struct output *output) {
    if (output->in_place)
        return MILU_OK;
    TRY(rename_partial(context, output));
    output->owns_partial = false;
    int folder;
    if (file_open(&folder, FOLDER_WORKING, path_folder(output->target.text).text, FILE_FOLDER) != 0)
        return MILU_OK;
    int error = file_sync(folder);
    file_close(folder);
    return check(context, output, error);
}

milu_status output_commit(struct context *context, struct output *output) {
    TRY(output_sync(context, output));
    return output_publish(context, output);
}

milu_status output_park(struct context *context, struct output *output) {
    milu_status status = output_sync(context, output);
    if (status == MILU_OK)
        output->owns_partial = false;
    output_clear(output);
    return status;
}

milu_status output_commit_parked(struct context *context, const char *path) {
    struct output output;
    TRY(check(context, &output, locate(&output, path)));
    return output.in_place ? check(context, &output, ENOENT) : rename_partial(context, &output);
}

void output_discard_parked(const char *path) {
    struct path partial = output_partial_path(path);
    if (*partial.text)
        path_remove(FOLDER_WORKING, partial.text);
}

void output_clear(struct output *output) {
    if (output->owns_partial) /* while it is still locked */
        path_remove(FOLDER_WORKING, partial_path(output).text);
    file_close(output->file);
}
