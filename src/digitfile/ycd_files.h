/* The files "NAME - 0.ycd", "NAME - 1.ycd" and so on, none of which appears until all are whole.
 * Block 0 stays open throughout, so its lock keeps a second run away from the whole set. */
#ifndef MILU_DIGITFILE_YCD_FILES_H
#define MILU_DIGITFILE_YCD_FILES_H

#include "base/output.h"
#include "digitfile/ycd.h"

#define YCD_ENDING ".ycd"

enum { YCD_BLOCKS_MAX = 100000 };

/* y-cruncher refuses a file with a smaller Blocksize. milu does not. */
enum { YCD_BLOCK_SIZE_PORTABLE = 100 };

/* A set of `digits` digits, `block_size` to a file. */
struct ycd_shape {
    const char *name;
    uint64_t digits, block_size;
    unsigned base;
    uint64_t integer_part;
    bool names_block; /* `name` is the file of the only block, and not the stem of a set's names */
};

struct ycd_files {
    struct context *context;
    struct ycd_shape shape;
    uint64_t begun; /* blocks that have a partial file */
    struct path first_path, later_path;
    struct output first, later; /* block 0, and the one other block that may be open */
    struct output *current;     /* NULL until block 0 is open */
};

uint64_t ycd_block_count(const struct ycd_shape *shape);
struct path ycd_path(const struct ycd_shape *shape, uint64_t id);

/* Writes the header of a block, and returns its length with the NUL. `first` is the first digits
 * after the point. */
size_t ycd_shape_header(char text[YCD_HEADER_MAX], const struct ycd_shape *shape, uint64_t id,
                        const char *first);

/* MILU_INVALID past YCD_BLOCKS_MAX. The calls below need a shape that passes. */
milu_status ycd_shape_check(struct context *context, const struct ycd_shape *shape);

/* The bytes that the set takes of its disk, where each file fills whole file-system blocks. */
uint64_t ycd_shape_disk_bytes(const struct ycd_shape *shape);

/* As output_probe, for every block. */
milu_status ycd_files_probe(struct context *context, const struct ycd_shape *shape);

/* Opens block 0. Needs ycd_files_clear even after a failure, and must not move. */
milu_status ycd_files_init(struct context *context, struct ycd_files *files,
                           const struct ycd_shape *shape);

/* Closes the current block and opens the next as files->current. */
milu_status ycd_files_next(struct ycd_files *files);

milu_status ycd_files_rewind(struct ycd_files *files);
milu_status ycd_files_commit(struct ycd_files *files);
void ycd_files_clear(struct ycd_files *files);

#endif
