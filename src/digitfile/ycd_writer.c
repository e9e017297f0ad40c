#include "digitfile/ycd_writer.h"

#include <stdlib.h>
#include <string.h>

#include "base/hash61.h"

enum { BATCH_WORDS = 1 << 17 };

milu_status ycd_writer_init(struct context *context, struct ycd_writer *writer,
                            const struct ycd_shape *shape) {
    *writer = (struct ycd_writer){.words = malloc(BATCH_WORDS * sizeof(uint64_t)),
                                  .hash = hash61_reduce(shape->integer_part)};
    if (!writer->words)
        return context_fail(context, MILU_NO_MEMORY, "no memory to pack digits");
    return ycd_files_init(context, &writer->files, shape);
}

void ycd_writer_clear(struct ycd_writer *writer) {
    ycd_files_clear(&writer->files);
    free(writer->words);
}

static milu_status begin_block(struct ycd_writer *writer) {
    struct ycd_files *files = &writer->files;
    if (writer->count)
        TRY(ycd_files_next(files));
    char text[YCD_HEADER_MAX];
    size_t length = ycd_shape_header(text, &files->shape, files->begun - 1, writer->first);
    return output_write(files->context, files->current, text, length);
}

/* Packs and writes whole words, or one of `used` digits and then zeros. The hash is taken from the
 * packed words, so that the output check covers the packing. */
static milu_status write_words(struct ycd_writer *writer, const char *digits, size_t words,
                               unsigned used) {
    struct ycd_files *files = &writer->files;
    unsigned base = files->shape.base;
    if (writer->count % files->shape.block_size == 0)
        TRY(begin_block(writer));
    ycd_pack(writer->words, digits, words, base);
    uint64_t weight = hash61_power(base, used);
    uint64_t spare = hash61_power(base, ycd_word_digits(base) - used); /* below 2^61, so exact */
    uint64_t unpadded = writer->words[0] / spare;
    writer->hash =
        hash61_append_words(writer->hash, spare > 1 ? &unpadded : writer->words, words, weight);
    writer->count += words * used;
    return output_write(files->context, files->current, writer->words, words * YCD_WORD_BYTES);
}

static milu_status pack(struct ycd_writer *writer, const char *digits, uint64_t count) {
    const struct ycd_shape *shape = &writer->files.shape;
    unsigned per_word = ycd_word_digits(shape->base);
    while (count) {
        uint64_t in_block = word_min(shape->block_size - writer->count % shape->block_size,
                                     shape->digits - writer->count);
        size_t words = word_min(word_min(count, in_block) / per_word, BATCH_WORDS);
        size_t taken = words * per_word;
        if (words && !writer->pending_count) {
            TRY(write_words(writer, digits, words, per_word));
        } else {
            unsigned used = (unsigned)word_min(per_word, in_block);
            taken = word_min(count, used - writer->pending_count);
            memcpy(writer->pending + writer->pending_count, digits, taken);
            writer->pending_count = (writer->pending_count + taken) % used;
            memset(writer->pending + used, '0', per_word - used);
            if (!writer->pending_count)
                TRY(write_words(writer, writer->pending, 1, used));
        }
        digits += taken;
        count -= taken;
    }
    return MILU_OK;
}

milu_status ycd_writer_put(struct ycd_writer *writer, const char *digits, uint64_t count,
                           uint64_t hash) {
    const struct ycd_shape *shape = &writer->files.shape;
    size_t quoted = word_min(shape->digits, YCD_FIRST_DIGITS);
    if (!*writer->first) { /* the header needs FirstDigits, so collect those before writing */
        size_t taken = word_min(count, quoted - writer->pending_count);
        memcpy(writer->pending + writer->pending_count, digits, taken);
        writer->pending_count += taken;
        digits += taken;
        count -= taken;
        if (writer->pending_count == quoted) {
            memcpy(writer->first, writer->pending, quoted);
            writer->pending_count = 0;
            TRY(pack(writer, writer->first, quoted));
        }
    }
    TRY(pack(writer, digits, count));
    uint64_t all = writer->hash;
    if (!hash61_append(&all, writer->pending, writer->pending_count, shape->base) || all != hash)
        return context_fail(writer->files.context, MILU_WRONG,
                            "the output check failed after packing; suspect the memory");
    return MILU_OK;
}

milu_status ycd_writer_rewind(struct ycd_writer *writer) {
    writer->count = writer->pending_count = 0;
    writer->hash = hash61_reduce(writer->files.shape.integer_part);
    writer->first[0] = '\0';
    return ycd_files_rewind(&writer->files);
}
