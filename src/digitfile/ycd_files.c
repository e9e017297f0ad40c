#include "digitfile/ycd_files.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/count.h"
#include "base/word.h"
#include "digitfile/integer_part.h"

/* The size of a directory entry without its name: 8 bytes on ext4, doubled for a margin. */
enum { ENTRY_BYTES = 16 };

uint64_t ycd_block_count(const struct ycd_shape *shape) {
    return (shape->digits - 1) / shape->block_size + 1;
}

struct path ycd_path(const struct ycd_shape *shape, uint64_t id) {
    return shape->names_block ? path_format("%s", shape->name)
                              : path_format("%s - %" PRIu64 YCD_ENDING, shape->name, id);
}

static uint64_t block_digits(const struct ycd_shape *shape, uint64_t id) {
    return word_min(shape->block_size, shape->digits - id * shape->block_size);
}

size_t ycd_shape_header(char text[YCD_HEADER_MAX], const struct ycd_shape *shape, uint64_t id,
                        const char *first) {
    bool full = block_digits(shape, id) == shape->block_size;
    struct ycd_header header = {shape->base, shape->block_size, id,
                                .total = full ? 0 : shape->digits};
    return ycd_header_format(text, &header, integer_text(shape->integer_part, shape->base).text,
                             first);
}

milu_status ycd_shape_check(struct context *context, const struct ycd_shape *shape) {
    if (ycd_block_count(shape) <= YCD_BLOCKS_MAX)
        return MILU_OK;
    return context_fail(context, MILU_INVALID,
                        "that would make %s files and the most is %s; raise --block-size to %s",
                        count_grouped(ycd_block_count(shape)).text,
                        count_grouped(YCD_BLOCKS_MAX).text,
                        count_grouped(ceil_div(shape->digits, YCD_BLOCKS_MAX)).text);
}

static uint64_t block_bytes(const struct ycd_shape *shape, uint64_t id) {
    char text[YCD_HEADER_MAX];
    return ycd_shape_header(text, shape, id, "") + word_min(shape->digits, YCD_FIRST_DIGITS) +
           ycd_data_bytes(block_digits(shape, id), shape->base);
}

uint64_t ycd_shape_disk_bytes(const struct ycd_shape *shape) {
    struct path last = ycd_path(shape, ycd_block_count(shape) - 1);
    struct file_system disk = output_claim(last.text, 0).disk;
    uint64_t bytes = 0;
    for (uint64_t id = 0; id < ycd_block_count(shape); id++)
        bytes += word_round_up(block_bytes(shape, id), disk.block_bytes);
    /* The directory grows too: four times an entry's size, since its blocks may be half empty, and
     * each file has a partial name and then its final one. */
    uint64_t entry_bytes = disk.in_memory ? 0 : 4 * (strlen(path_name(last.text)) + ENTRY_BYTES);
    return bytes + ycd_block_count(shape) * entry_bytes / disk.block_bytes * disk.block_bytes;
}

/* The first `begun` blocks exist already, and need no new inode. */
static milu_status probe(struct context *context, const struct ycd_shape *shape, uint64_t begun) {
    struct output_set set = {ycd_shape_disk_bytes(shape), ycd_block_count(shape) - begun};
    for (uint64_t id = 0; id < ycd_block_count(shape); id++)
        TRY(output_probe_part(context, ycd_path(shape, id).text, block_bytes(shape, id),
                              id ? (struct output_set){0} : set));
    return MILU_OK;
}

milu_status ycd_files_probe(struct context *context, const struct ycd_shape *shape) {
    return probe(context, shape, 0);
}

milu_status ycd_files_init(struct context *context, struct ycd_files *files,
                           const struct ycd_shape *shape) {
    *files =
        (struct ycd_files){.context = context, .shape = *shape, .first_path = ycd_path(shape, 0)};
    TRY(output_probe_part(context, files->first_path.text, 0, (struct output_set){0}));
    TRY(output_init(context, &files->first, files->first_path.text, 0));
    files->current = &files->first;
    files->begun = 1;
    for (uint64_t id = 1; id < ycd_block_count(shape); id++) /* free what a killed run left */
        output_discard_parked(ycd_path(shape, id).text);
    return probe(context, shape, files->begun);
}

/* Syncs and closes the current block unless it is block 0. It keeps its partial name. */
static milu_status park(struct ycd_files *files) {
    if (files->current != &files->later)
        return MILU_OK;
    files->current = &files->first;
    return output_park(files->context, &files->later);
}

milu_status ycd_files_next(struct ycd_files *files) {
    TRY(park(files));
    files->later_path = ycd_path(&files->shape, files->begun);
    TRY(output_init(files->context, &files->later, files->later_path.text, 0));
    files->current = &files->later;
    files->begun++;
    return MILU_OK;
}

static void discard_later(struct ycd_files *files) {
    if (files->current == &files->later)
        output_clear(&files->later);
    files->current = &files->first;
    while (files->begun > 1)
        output_discard_parked(ycd_path(&files->shape, --files->begun).text);
}

milu_status ycd_files_rewind(struct ycd_files *files) {
    discard_later(files);
    return output_rewind(files->context, &files->first);
}

/* Block 0 is renamed last, so a new set that has it is whole. Cancellation is not polled between
 * the renames. */
milu_status ycd_files_commit(struct ycd_files *files) {
    TRY(park(files));
    TRY(output_sync(files->context, &files->first));
    for (; files->begun > 1; files->begun--)
        TRY(output_commit_parked(files->context, ycd_path(&files->shape, files->begun - 1).text));
    return output_publish(files->context, &files->first);
}

void ycd_files_clear(struct ycd_files *files) {
    if (!files->current)
        return;
    discard_later(files);
    output_clear(&files->first);
}
