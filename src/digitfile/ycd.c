#include "digitfile/ycd.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/count.h"
#include "base/digit_words.h"
#include "base/os/libc.h"
#include "base/word.h"
#include "digitfile/digit.h"
#include "digitfile/identify.h"
#include "digitfile/integer_part.h"

enum { HEADER_BYTES_MAX = 64 << 10, VALUE_BYTES = 64 };

/* Far beyond any computation, and small enough that no position or size overflows. */
#define POSITION_MAX (UINT64_C(1) << 60)

static const char title[] = "#Compressed Digit File";

uint64_t ycd_digits(const struct ycd_header *header) {
    uint64_t before = header->id * header->block_size;
    return header->total ? word_min(header->block_size, header->total - before)
                         : header->block_size;
}

uint64_t ycd_data_bytes(uint64_t digits, unsigned base) {
    return YCD_WORD_BYTES * ceil_div(digits, ycd_word_digits(base));
}

bool ycd_has_header(const struct source *source) {
    return strncmp(source->at, title, strlen(title)) == 0 ||
           strncmp(source->at, "FileVersion:", strlen("FileVersion:")) == 0;
}

static bool find_value(char value[VALUE_BYTES], const char *header, const char *key) {
    size_t length = strlen(key);
    for (const char *line = header; *line; line += strspn(line, "\r\n")) {
        if (strncmp(line, key, length) == 0 && line[length] == ':') {
            const char *start = line + length + 1 + strspn(line + length + 1, " \t");
            snprintf(value, VALUE_BYTES, "%.*s", (int)strcspn(start, " \t\r\n"), start);
            return true;
        }
        line += strcspn(line, "\r\n");
    }
    *value = '\0';
    return false;
}

static milu_status fail_key(const struct source *source, const char *key, const char *value) {
    return context_fail(source->context, MILU_INVALID,
                        "%s has a damaged .ycd header: %s is %s%s%s; copy the file again",
                        source->name, key, *value ? "'" : "missing", value, *value ? "'" : "");
}

static milu_status read_count(uint64_t *count, const struct source *source, const char *key,
                              uint64_t least, uint64_t most) {
    char value[VALUE_BYTES];
    find_value(value, source->at, key);
    if (value[strspn(value, "0123456789")] ||
        count_parse(source->context, count, value) != MILU_OK || *count < least || *count > most)
        return fail_key(source, key, value);
    return MILU_OK;
}

static bool starts_as(const char *value, const struct constant_start *expected, unsigned base) {
    struct integer_text integer = integer_text(expected->integer_part, base);
    const char *fraction = value + integer.length;
    return strncmp(value, integer.text, integer.length) == 0 &&
           strncmp(fraction, opening_of(expected, base).digits,
                   word_min(strlen(fraction), OPENING_DIGITS)) == 0;
}

/* FirstDigits may be in the other base, where that cannot change what its integer part means. */
static milu_status check_first_digits(const struct source *source, char *value,
                                      const struct constant_start *expected, unsigned base) {
    for (char *at = value; *at; at++)
        *at = is_letter(*at) ? (char)(*at | 0x20) : *at;
    if (starts_as(value, expected, base) ||
        (expected->integer_part < 10 && starts_as(value, expected, base == 16 ? 10 : 16)))
        return MILU_OK;
    struct identity found = identify(value, base);
    if (strcmp(found.name, expected->name) == 0)
        return fail_key(source, "FirstDigits", value);
    return identify_refuse(source, expected, &found, value);
}

milu_status ycd_header_read(struct ycd_header *header, struct source *source,
                            const struct constant_start *expected) {
    TRY(source_need(source, HEADER_BYTES_MAX));
    if (!ycd_has_header(source))
        return context_fail(source->context, MILU_INVALID,
                            "%s has no .ycd header; give whole .ycd files, or one text file",
                            source->name);
    size_t length = strnlen(source->at, HEADER_BYTES_MAX);
    if (length == word_min(source_available(source), HEADER_BYTES_MAX) ||
        !strstr(source->at, "\nEndHeader"))
        return fail_key(source, "EndHeader, or the NUL after it,", "");

    char value[VALUE_BYTES];
    if (!find_value(value, source->at, "FileVersion"))
        return fail_key(source, "FileVersion", value);
    if (strcmp(value, "1.0.0") != 0 && strcmp(value, "1.1.0") != 0)
        return context_fail(source->context, MILU_INVALID,
                            "%s has .ycd version '%s'; only 1.0.0 and 1.1.0 can be read",
                            source->name, value);
    uint64_t base;
    TRY(read_count(&base, source, "Base", 2, UINT16_MAX));
    if (base != 10 && base != 16)
        return context_fail(source->context, MILU_INVALID,
                            "%s is in base %u; only bases 10 and 16 can be read", source->name,
                            (unsigned)base);

    *header = (struct ycd_header){.base = (unsigned)base, .bytes = length + 1};
    header->has_first_digits = find_value(value, source->at, "FirstDigits");
    if (header->has_first_digits)
        TRY(check_first_digits(source, value, expected, header->base));
    TRY(read_count(&header->block_size, source, "Blocksize", 1, UINT64_MAX));
    TRY(read_count(&header->id, source, "BlockID", 0, POSITION_MAX / header->block_size));
    if (find_value(value, source->at, "TotalDigits"))
        TRY(read_count(&header->total, source, "TotalDigits", 0, POSITION_MAX));
    if (header->total ? header->total <= header->id * header->block_size
                      : header->block_size > POSITION_MAX)
        return fail_key(source, "TotalDigits", value);
    source->at += header->bytes;
    return MILU_OK;
}

milu_status ycd_check_padding(const struct ycd_header *header, struct source *source) {
    TRY(source_need(source, HEADER_BYTES_MAX));
    const char *next = memmem(source->at, source_available(source), title, strlen(title));
    char value[VALUE_BYTES];
    uint64_t id;
    /* Padding is junk, and may hold what is left of an earlier header. */
    if (!next || !find_value(value, next, "BlockID") ||
        count_parse(source->context, &id, value) != MILU_OK || id <= header->id)
        return MILU_OK;
    return context_fail(source->context, MILU_INVALID,
                        "%s goes on with block %s after block %s; give each .ycd block as a file "
                        "of its own",
                        source->name, count_grouped(id).text, count_grouped(header->id).text);
}

size_t ycd_header_format(char text[YCD_HEADER_MAX], const struct ycd_header *header,
                         const char *integer_text, const char *first) {
    return 1 + (size_t)snprintf(text, YCD_HEADER_MAX,
                                "%s\r\n\r\nFileVersion:\t1.1.0\r\n\r\nBase:\t%u\r\n\r\n"
                                "FirstDigits:\t%s%.*s\r\n\r\nTotalDigits:\t%" PRIu64 "\r\n\r\n"
                                "Blocksize:\t%" PRIu64 "\r\nBlockID:\t%" PRIu64 "\r\n\r\n"
                                "EndHeader\r\n\r\n",
                                title, header->base, integer_text, YCD_FIRST_DIGITS, first,
                                header->total, header->block_size, header->id);
}

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "words are used as they lie in the file");

#define TEN_8 UINT64_C(100000000)
#define TEN_9 UINT64_C(1000000000)
#define TEN_19 UINT64_C(10000000000000000000)

/* "000" to "999", each with its NUL, so that one load and one store move it. */
#define TEN(s) s "0", s "1", s "2", s "3", s "4", s "5", s "6", s "7", s "8", s "9"
#define HUNDRED(s)                                                                                 \
    TEN(s "0"), TEN(s "1"), TEN(s "2"), TEN(s "3"), TEN(s "4"), TEN(s "5"), TEN(s "6"),            \
        TEN(s "7"), TEN(s "8"), TEN(s "9")
static const char triples[1000][4] = {HUNDRED("0"), HUNDRED("1"), HUNDRED("2"), HUNDRED("3"),
                                      HUNDRED("4"), HUNDRED("5"), HUNDRED("6"), HUNDRED("7"),
                                      HUNDRED("8"), HUNDRED("9")};

/* The nine digits of a value below 10^9, and a NUL. */
static inline void unpack_nine(char *digits, uint32_t value) {
    uint32_t millions = value / 1000000, thousands = value / 1000;
    memcpy(digits, triples[millions], sizeof *triples);
    memcpy(digits + 3, triples[thousands - 1000 * millions], sizeof *triples);
    memcpy(digits + 6, triples[value - 1000 * thousands], sizeof *triples);
}

/* Eight ASCII digits of a value below 2^32, the first in the low byte. */
static inline uint64_t unpack_hex(uint64_t value) {
    value = (value >> 16 | value << 32) & 0x0000ffff0000ffff;
    value = (value >> 8 | value << 16) & 0x00ff00ff00ff00ff;
    value = (value >> 4 | value << 8) & EACH_BYTE(0x0f);
    uint64_t letters = (value + EACH_BYTE(6)) >> 4 & EACH_BYTE(1);
    return value + EACH_BYTE('0') + letters * ('a' - '0' - 10);
}

static inline void store(char *digits, uint64_t eight) {
    memcpy(digits, &eight, sizeof eight);
}

size_t ycd_unpack(char *digits, const char *bytes, size_t words, unsigned base) {
    for (size_t i = 0; i < words; i++, digits += ycd_word_digits(base)) {
        uint64_t word;
        memcpy(&word, bytes + YCD_WORD_BYTES * i, sizeof word);
        if (base == 16) {
            store(digits, unpack_hex(word >> 32));
            store(digits + 8, unpack_hex(word & UINT32_MAX));
            continue;
        }
        if (word >= TEN_19)
            return i;
        uint64_t first = word / (TEN_9 * TEN_9), upper = word / TEN_9;
        digits[0] = (char)('0' + first);
        unpack_nine(digits + 1, (uint32_t)(upper - first * TEN_9));
        unpack_nine(digits + 10, (uint32_t)(word - upper * TEN_9));
    }
    return words;
}

void ycd_pack(uint64_t *words, const char *digits, size_t count, unsigned base) {
    signed_16 unused = {0};
    for (size_t i = 0; base == 16 && i < count; i++, digits += 16)
        words[i] = sixteen_digits_value(digits, 16, &unused);
    for (size_t i = 0; base == 10 && i < count; i++, digits += WORD_DIGITS) {
        uint64_t first = (uint64_t)(100 * digits[0] + 10 * digits[1] + digits[2] - 111 * '0');
        words[i] = first * TEN_8 * TEN_8 + sixteen_digits_value(digits + 3, 10, &unused);
    }
}
