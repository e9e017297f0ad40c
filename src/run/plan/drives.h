/* The drives under a run's scratch folders: the room on each, and its share of the files. */
#ifndef MILU_RUN_PLAN_DRIVES_H
#define MILU_RUN_PLAN_DRIVES_H

#include "run/plan/limits.h"
#include "store/scratch_set.h"

/* A file system. The folders on it share its room. */
struct drive {
    struct file_system disk;
    struct folders folders;
    uint64_t free_bytes;   /* this rank's share, and what an earlier attempt holds */
    uint64_t output_bytes; /* that the output has yet to take of them */
    uint64_t pages;        /* in a round of the striping */
};

/* Zeroed, it stands for a run without scratch folders. */
struct drives {
    struct scratch_set set;             /* of a rank, its own subfolders */
    struct striping striping;           /* that the set has, or else in proportion to the room */
    unsigned count, under[FOLDERS_MAX]; /* of the drives; the drive of each folder */
    struct drive of[FOLDERS_MAX];

    uint64_t held_in_memory, output_in_memory; /* bytes on tmpfs: there now, and to come */
};

/* Touches nothing. */
milu_status drives_probe(struct context *context, struct drives *drives,
                         const struct plan_limits *limits);

/* Sets the striping, which the functions below need. That of a new run suits such transfers. */
void drives_stripe(struct drives *drives, uint64_t transfer_bytes);

/* The most bytes of files that fit, all the drives together. */
uint64_t drives_available(const struct drives *drives);

/* Of so many bytes of files: those on tmpfs, and those in each folder as the limits list them. */
uint64_t drives_bytes_in_memory(const struct drives *drives, uint64_t bytes);
void drives_divide(const struct drives *drives, uint64_t folder_bytes[FOLDERS_MAX], uint64_t bytes);

/* The longest file of a blob of so many bytes. */
uint64_t drives_file_bytes(const struct drives *drives, uint64_t blob_bytes);

/* Says that the `subject` needs more bytes of files than are available, and on which drive. Returns
 * MILU_NO_MEMORY. */
milu_status drives_refuse(struct context *context, const struct drives *drives, const char *subject,
                          uint64_t bytes, bool is_rank);

#endif
