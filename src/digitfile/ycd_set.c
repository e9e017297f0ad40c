#include "digitfile/ycd_set.h"

#include <stdlib.h>
#include <string.h>

#include "base/count.h"
#include "base/word.h"

static uint64_t digits_before(const struct ycd_block *block) {
    return block->header.id * block->header.block_size;
}

static milu_status fail_short(const struct source *source, const struct ycd_header *header,
                              uint64_t size) {
    uint64_t held =
        sub_saturating(size, header->bytes) / YCD_WORD_BYTES * ycd_word_digits(header->base);
    return context_fail(source->context, MILU_INVALID,
                        "%s is short: block %s holds %s of its %s digits; copy the file again",
                        source->name, count_grouped(header->id).text, count_grouped(held).text,
                        count_grouped(ycd_digits(header)).text);
}

static milu_status reopen(struct source *source, const char *path) {
    source_close(source);
    return source_open(source->context, source, path);
}

static int by_id(const void *a, const void *b) {
    uint64_t first = ((const struct ycd_block *)a)->header.id;
    uint64_t second = ((const struct ycd_block *)b)->header.id;
    return (first > second) - (first < second);
}

static milu_status check_pair(struct context *context, const struct ycd_block *a,
                              const struct ycd_block *b) {
    const char *fault = NULL;
    if (a->header.base != b->header.base)
        fault = "their bases differ";
    else if (a->header.block_size != b->header.block_size)
        fault = "their block sizes differ";
    else if (a->header.id == b->header.id)
        return context_fail(context, MILU_INVALID, "%s and %s are both block %s; give it once",
                            a->path, b->path, count_grouped(a->header.id).text);
    else if (a->header.total && a->header.total <= digits_before(b))
        fault = "the first says that the set ends before the second";
    if (fault)
        return context_fail(context, MILU_INVALID, "%s and %s are not of one .ycd set: %s", a->path,
                            b->path, fault);
    return MILU_OK;
}

milu_status ycd_set_init(struct ycd_set *set, struct source *source, const char *const *paths,
                         size_t count, const struct constant_start *expected) {
    struct context *context = source->context;
    *set = (struct ycd_set){.blocks = calloc(count, sizeof *set->blocks), .length = count};
    if (!set->blocks)
        return context_fail(context, MILU_NO_MEMORY, "no memory for the list of blocks");
    for (size_t i = 0; i < count; i++) {
        struct ycd_header *header = &set->blocks[i].header;
        set->blocks[i].path = paths[i];
        if (i > 0)
            TRY(reopen(source, paths[i]));
        if (count > 1 && (!source->seekable || strcmp(paths[i], "-") == 0))
            return context_fail(context, MILU_INVALID,
                                "%s cannot be one of several blocks; name regular files",
                                source->name);
        TRY(ycd_header_read(header, source, expected));
        if (source->seekable &&
            source->size < header->bytes + ycd_data_bytes(ycd_digits(header), header->base))
            return fail_short(source, header, source->size);
        set->promised = word_max(set->promised, header->total);
    }
    qsort(set->blocks, count, sizeof *set->blocks, by_id);
    for (size_t i = 1; i < count; i++)
        TRY(check_pair(context, &set->blocks[i - 1], &set->blocks[i]));
    const struct ycd_block *last = &set->blocks[count - 1];
    set->end = digits_before(last) + ycd_digits(&last->header);
    set->open = count == 1 ? last : NULL;
    return MILU_OK;
}

void ycd_set_clear(struct ycd_set *set) {
    free(set->blocks);
}

milu_status ycd_set_find(const struct ycd_set *set, struct context *context,
                         const struct ycd_block **block, uint64_t *offset, uint64_t position) {
    const struct ycd_header *any = &set->blocks[0].header;
    struct ycd_block key = {.header.id = (position - 1) / any->block_size};
    uint64_t before = key.header.id * any->block_size;
    *block = bsearch(&key, set->blocks, set->length, sizeof key, by_id);
    if (!*block)
        return context_fail(context, MILU_INVALID,
                            "block %s is missing, with positions %s to %s; give that .ycd file too",
                            count_grouped(key.header.id).text, count_grouped(before + 1).text,
                            count_grouped(before + any->block_size).text);
    *offset = (*block)->header.bytes +
              (position - 1 - before) / ycd_word_digits(any->base) * YCD_WORD_BYTES;
    return MILU_OK;
}

milu_status ycd_set_require_whole(const struct ycd_set *set, struct context *context) {
    const struct ycd_block *block;
    uint64_t offset;
    for (size_t i = 0; i < set->length; i++)
        TRY(ycd_set_find(set, context, &block, &offset, i * set->blocks[0].header.block_size + 1));
    return MILU_OK;
}

milu_status ycd_set_read(struct ycd_set *set, struct source *source, char *digits, size_t *count,
                         uint64_t position, size_t wanted) {
    const struct ycd_block *block;
    uint64_t offset = 0;
    TRY(ycd_set_find(set, source->context, &block, &offset, position));
    if (block != set->open) {
        set->open = NULL;
        TRY(reopen(source, block->path));
        set->open = block;
    }
    unsigned base = block->header.base;
    unsigned per_word = ycd_word_digits(base);
    uint64_t done = position - 1 - digits_before(block);
    size_t skipped = done % per_word;
    wanted = word_min(wanted, ycd_digits(&block->header) - done);
    size_t words = ceil_div(skipped + wanted, per_word);
    TRY(source_seek(source, offset));
    TRY(source_need(source, words * YCD_WORD_BYTES));
    if (source_available(source) < words * YCD_WORD_BYTES)
        return fail_short(source, &block->header, source->end_offset);

    size_t sound = ycd_unpack(digits, source->at, words, base);
    if (sound == 0)
        return context_fail(source->context, MILU_INVALID,
                            "%s is damaged: the word at byte %s, for the digits from position %s, "
                            "is too large for 19 digits; copy the file again",
                            source->name, count_grouped(offset).text,
                            count_grouped(position - skipped).text);
    *count = word_min(wanted, sound * per_word - skipped);
    if (skipped)
        memmove(digits, digits + skipped, *count);
    source->at += (skipped + *count) / per_word * YCD_WORD_BYTES;
    bool block_ended = done + *count == ycd_digits(&block->header);
    return block_ended ? ycd_check_padding(&block->header, source) : MILU_OK;
}
