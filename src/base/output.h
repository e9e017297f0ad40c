/* Output that never leaves half a file.
 *
 * A regular file is written as a locked FILE.partial, synced, and renamed over FILE, so FILE is
 * always either the old one or the whole new one. A partial file that nobody has locked was left
 * by a killed run, and is reclaimed. A device, a pipe or standard output is written in place.
 *
 * A closed pipe is MILU_CLOSED if the caller ignores SIGPIPE. A blocked call notices
 * context_cancel as soon as a signal interrupts it.
 */
#ifndef MILU_BASE_OUTPUT_H
#define MILU_BASE_OUTPUT_H

#include "base/context.h"
#include "base/os/file_system.h"
#include "base/os/path.h"

struct output {
    int file;
    bool in_place;
    bool owns_partial;  /* there is a partial file to remove */
    const char *name;   /* for messages: the caller's path, which must outlive this */
    struct path target; /* that path with symbolic links followed; empty for standard output */
};

/* What an output has yet to take, and where. A device, a pipe or a bad path takes nothing. */
struct output_claim {
    struct file_system disk;
    uint64_t bytes;
};

/* For `bytes` in all at `path`, which may also be the stem of a set's names. Touches nothing. */
struct output_claim output_claim(const char *path, uint64_t bytes);

/* The name that output to `path` has until it is committed; empty if it is written in place, or
 * cannot be written. Touches nothing. */
struct path output_partial_path(const char *path);

/* Whether two outputs would spoil each other: they are one file, or one is the other's partial
 * file. Touches nothing. */
bool output_collides(const char *a, const char *b);

/* Whether `bytes` could be written to `path`, as far as can be told without touching anything. */
milu_status output_probe(struct context *context, const char *path, uint64_t bytes);

/* Opens `path`, or standard output for "-", with room for `bytes` (0 if unknown). Writes nothing.
 * Needs output_clear only if it succeeds. */
milu_status output_init(struct context *context, struct output *output, const char *path,
                        uint64_t bytes);

/* A file in `folder` that goes when it is closed. It can also be read. */
milu_status output_init_nameless(struct context *context, struct output *output,
                                 const char *folder);

milu_status output_write(struct context *context, struct output *output, const void *data,
                         uint64_t bytes);

/* As file_release_written, unless the output is in place. */
milu_status output_release_cache(struct context *context, struct output *output);

/* Forgets what was written. Not for output in place. */
milu_status output_rewind(struct context *context, struct output *output);

/* Reports any write error that is still to come, then makes the file appear. Output in place needs
 * this too. */
milu_status output_commit(struct context *context, struct output *output);

/* Closes, and removes a file that was not committed. */
void output_clear(struct output *output);

/* For a set of files that appear together, too many to keep open. One stays open, and its lock
 * stands for the rest. Those are parked when whole: synced and closed, but still partial. To
 * commit, sync the open one, commit the parked ones, and publish it. */

/* What such files have yet to take of their disk. */
struct output_set {
    uint64_t bytes, files;
};

/* As output_probe for a regular file of `bytes`, in a set. */
milu_status output_probe_part(struct context *context, const char *path, uint64_t bytes,
                              struct output_set set);
milu_status output_park(struct context *context, struct output *output); /* also clears */
milu_status output_commit_parked(struct context *context, const char *path);
void output_discard_parked(const char *path);
milu_status output_sync(struct context *context, struct output *output);
milu_status output_publish(struct context *context, struct output *output);

#endif
