#include "digitfile/grouped.h"

#include <stdlib.h>
#include <string.h>

#include "base/hash61.h"
#include "base/os/libc.h"
#include "digitfile/integer_part.h"

enum {
    GROUP = 10,
    GROUPS = GROUPED_LINE_DIGITS / GROUP,
    LABEL_COLUMN = GROUPS * (GROUP + 1) + 4,
    LABEL_BYTES_MAX = 26,
    LINE_BYTES_MAX = LABEL_COLUMN + LABEL_BYTES_MAX + 1,
    FIRST_LINE_BYTES_MAX = INTEGER_TEXT_MAX + 1,
    BATCH_LINES = 1 << 14
};

static size_t label_length(uint64_t position) {
    size_t numerals = 1;
    for (; position >= 10; position /= 10)
        numerals++;
    return numerals + (numerals - 1) / 3;
}

uint64_t grouped_bytes(uint64_t integer_part, uint64_t digits, unsigned base) {
    uint64_t lines = ceil_div(digits, GROUPED_LINE_DIGITS);
    uint64_t first_line = integer_text(integer_part, base).length + 1;
    uint64_t bytes = first_line + lines * (LABEL_COLUMN + 1) + label_length(digits);
    /* Add the labels of all lines but the last. Positions below the same power of ten have labels
     * of the same length. */
    for (uint64_t power = 10, done = 0; done < lines - 1; power *= 10) {
        uint64_t below = word_min(lines - 1, (power - 1) / GROUPED_LINE_DIGITS);
        bytes += (below - done) * label_length(power - 1);
        done = below;
    }
    return bytes;
}

milu_status grouped_init(struct context *context, struct grouped_writer *writer,
                         struct output *output, uint64_t integer_part, uint64_t digits,
                         unsigned base) {
    *writer = (struct grouped_writer){context,      output, base,
                                      integer_part, digits, .hash = hash61_reduce(integer_part)};
    writer->lines = malloc(FIRST_LINE_BYTES_MAX + BATCH_LINES * LINE_BYTES_MAX);
    return writer->lines ? MILU_OK
                         : context_fail(context, MILU_NO_MEMORY, "no memory to group digits");
}

void grouped_clear(struct grouped_writer *writer) {
    free(writer->lines);
}

/* Each of the format functions returns the end of what it wrote. */
static char *format_first_line(const struct grouped_writer *writer) {
    char *end = stpcpy(writer->lines, integer_text(writer->integer_part, writer->base).text);
    *end = '\n';
    return end + 1;
}

static char *format_line(char *line, const char *digits, uint64_t position) {
    for (size_t group = 0; group < GROUPS; group++) {
        memcpy(line + group * (GROUP + 1), digits + group * GROUP, GROUP);
        line[group * (GROUP + 1) + GROUP] = ' ';
    }
    memcpy(line + LABEL_COLUMN - 4, (const char[]){' ', ':', ' ', ' '}, 4);
    char *end = line + LABEL_COLUMN + label_length(position);
    for (char *at = end; position; position /= 10) {
        if ((end - at) % 4 == 3)
            *--at = ',';
        *--at = (char)('0' + position % 10);
    }
    *end = '\n';
    return end + 1;
}

/* Hashes the digits as they stand in the formatted lines, so that the output check covers the
 * formatting. False if one of them is not a digit. */
static bool hash_lines(struct grouped_writer *writer, const char *line, const char *end) {
    char digits[64 * GROUPED_LINE_DIGITS];
    bool clean = true;
    while (line < end) {
        size_t count = 0;
        for (; line < end && count < sizeof digits; count += GROUPED_LINE_DIGITS) {
            for (size_t group = 0; group < GROUPS; group++)
                memcpy(digits + count + group * GROUP, line + group * (GROUP + 1), GROUP);
            line = (const char *)rawmemchr(line + LABEL_COLUMN, '\n') + 1;
        }
        count = word_min(count, writer->total - writer->count);
        clean &= hash61_append(&writer->hash, digits, count, writer->base);
        writer->count += count;
    }
    return clean;
}

/* Formats up to BATCH_LINES lines. The digits of an incomplete line stay in writer->pending. */
static char *format_batch(struct grouped_writer *writer, char *end, const char **digits,
                          const char *digits_end) {
    uint64_t position = writer->count;
    for (int lines = 0; lines < BATCH_LINES && *digits < digits_end; lines++) {
        size_t wanted = word_min(GROUPED_LINE_DIGITS, writer->total - position);
        size_t taken = word_min(wanted - writer->pending_count, (uint64_t)(digits_end - *digits));
        const char *line = *digits;
        *digits += taken;
        if (taken < GROUPED_LINE_DIGITS) {
            memcpy(writer->pending + writer->pending_count, line, taken);
            writer->pending_count += taken;
            if (writer->pending_count < wanted)
                break;
            memset(writer->pending + wanted, ' ', GROUPED_LINE_DIGITS - wanted);
            writer->pending_count = 0;
            line = writer->pending;
        }
        position += wanted;
        end = format_line(end, line, position);
    }
    return end;
}

milu_status grouped_put(struct grouped_writer *writer, const char *digits, uint64_t count,
                        uint64_t hash) {
    for (const char *digits_end = digits + count; digits < digits_end;) {
        char *start = writer->count ? writer->lines : format_first_line(writer);
        char *end = format_batch(writer, start, &digits, digits_end);
        bool right = hash_lines(writer, start, end);
        uint64_t all = writer->hash;
        right &= hash61_append(&all, writer->pending, writer->pending_count, writer->base);
        if (!right || (digits == digits_end && all != hash))
            return context_fail(writer->context, MILU_WRONG,
                                "the output check failed after grouping; suspect the memory");
        if (end > start)
            TRY(output_write(writer->context, writer->output, writer->lines,
                             (uint64_t)(end - writer->lines)));
    }
    return MILU_OK;
}

milu_status grouped_rewind(struct grouped_writer *writer) {
    writer->count = writer->pending_count = 0;
    writer->hash = hash61_reduce(writer->integer_part);
    return output_rewind(writer->context, writer->output);
}
