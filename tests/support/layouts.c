#include "support/layouts.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/count.h"
#include "base/word.h"
#include "digitfile/digit.h"

#define PICK(seed, list) (list)[random_between(seed, 0, sizeof(list) / sizeof *(list)-1)]

enum label_style {
    COLON_AFTER,
    BARE_AFTER,
    WORDS_AFTER,
    RANGE_BEFORE,
    BARE_BEFORE,
    BRACKETS_BEFORE,
    HEADING,
    NO_LABEL
};

static const char *const wholes[] = {"3.",    "3.",       "3,",   "3",          "",
                                     "PI=3.", u8"π = 3.", "3.\n", "Pi = 3.\n\n"};
static const char *const line_ends[] = {"\n", "\n", "\r\n", "\r", " \n"};
/* What opens a line, parts its groups and closes it. The first few go with any labels. */
static const struct frame {
    const char *open, *gap, *close;
} frames[] = {{"", " ", ""},        {"", " ", ""},
              {"", "\t", ""},       {"", "  ", ""},
              {"", u8"\u00a0", ""}, {"", u8"\u200e", ""},
              {"", ", ", ""},       {"\"", "\", \"", "\","},
              {"| ", " | ", " |"},  {"<tr><td>", "</td><td class=d1>", "</td></tr>"}};
enum { PLAIN_FRAMES = 6 };
static const struct frame foreign_frames[] = {
    {"", " - ", ""},        {"", "_", ""},    {"{\"digits\": ", "}, {\"digits\": ", "},"},
    {"\\item ", " & ", ""}, {"[", "][", "]"}, {"", "\xa0", ""}};
static const char *const interruptions[] = {"\nPage break\n", "\nError: ", " (sic) ", "<b>",
                                            "\n\n* * *\ncontinued\n\n"};
static const char *const indents[] = {"", "", "  ", "\t"};
static const unsigned groups[] = {0, 0, 5, 10, 10, 8};
static const char *const headers[] = {
    "",
    "",
    u8"\ufeff",
    "Pi to 1,000,000 places\nRelease 3.1, June 1993 [Etext #50]\n\n",
    "Most know 3.14 or 3.14159, and 22/7 = 3.142857.\n3. Method\nTime: 12.53 s\n2021\n\n",
    "Program : version 4.3 (fix 1)\n------------\n"};
static const char *const footers[] = {
    "",
    "",
    "\n",
    "\n\n \n",
    "\nhttp://3.141592653589793238462643383279502884197169399375105820974944592.com/\n",
    "\n\n2021 edition, 1,000,000 digits in 3.5 s\n",
    "\n-----\nEnd of file 50, 1993-01-01\n"};

struct pen {
    FILE *file;
    const char *line_end;
    struct place place;
};

static void put(struct pen *pen, const char *text) {
    for (; *text; text++) {
        if (*text == '\n') {
            fputs(pen->line_end, pen->file);
            pen->place = (struct place){pen->place.line + 1, 1};
        } else {
            fputc(*text, pen->file);
            pen->place.column += (*text & 0xc0) != 0x80;
        }
    }
}

static void put_label(struct pen *pen, enum label_style style, uint64_t first, uint64_t last) {
    char label[80];
    struct count_text from = count_grouped(first);
    struct count_text to = count_grouped(last);
    switch (style) {
    case COLON_AFTER:
        snprintf(label, sizeof label, "  :  %s", to.text);
        break;
    case BARE_AFTER:
        snprintf(label, sizeof label, "   %" PRIu64, last);
        break;
    case WORDS_AFTER:
        snprintf(label, sizeof label, " (%s digits)", to.text);
        break;
    case RANGE_BEFORE:
        snprintf(label, sizeof label, "%s to %s  ", from.text, to.text);
        break;
    case BARE_BEFORE:
        snprintf(label, sizeof label, "%7" PRIu64 "  ", first);
        break;
    case BRACKETS_BEFORE:
        snprintf(label, sizeof label, "[%" PRIu64 "] ", first);
        break;
    default:
        snprintf(label, sizeof label, "Places %s to %s:\n", from.text, to.text);
    }
    put(pen, label);
}

static void put_digit(struct pen *pen, char digit, bool upper) {
    put(pen, (char[]){(char)(upper ? toupper(digit) : digit), 0});
}

char *layouts_digits(uint64_t *seed, size_t count, unsigned base) {
    const char *opening =
        base == 16 ? "243f6a8885a308d313198a2e03707344" : "14159265358979323846264338327950";
    char *digits = calloc(count + 1, 1);
    assert_non_null(digits);
    for (size_t i = 0; i < count; i++)
        digits[i] =
            (char)(i < 32 ? opening[i] : digit_of((unsigned)(random_word(seed) >> 8) % base));
    return digits;
}

struct written layouts_write(const char *path, uint64_t *seed, const char *digits, unsigned base,
                             struct edit edit) {
    struct pen pen = {fopen(path, "wb"), PICK(seed, line_ends), {1, 1}};
    assert_non_null(pen.file);
    size_t count = strlen(digits);
    size_t group = PICK(seed, groups);
    enum label_style style = (enum label_style)word_min(random_between(seed, 0, 13), NO_LABEL);
    size_t width = style == NO_LABEL
                       ? word_max(group, 1) * random_size(seed, edit.kind ? 12 : 1, 2 * count)
                       : 40 * random_size(seed, 1, 200);
    bool continued = style == NO_LABEL && random_word(seed) % 4 == 0;
    bool upper = base == 16 && random_word(seed) % 2;
    uint64_t paragraph = random_size(seed, 1, 1000);
    bool framed = style == NO_LABEL && group && count >= 100 && width > group && !continued;
    struct frame frame = edit.is_foreign && framed ? PICK(seed, foreign_frames)
                         : framed                  ? PICK(seed, frames)
                                  : frames[random_between(seed, 0, PLAIN_FRAMES - 1)];
    const char *interruption = PICK(seed, interruptions);
    size_t interrupted =
        edit.is_foreign && !framed ? count - random_size(seed, 12, count - 1) : count;
    const char *indent = PICK(seed, indents);
    const char *header = count >= 100 ? PICK(seed, headers) : "";
    const char *whole = PICK(seed, wholes);
    const char *footer = count >= 100 ? PICK(seed, footers) : "";
    struct written written = {.has_footer = strlen(footer) > 4};

    put(&pen, header);
    pen.place.column = 1;
    bool whole_above = strchr(whole, '\n');
    put(&pen, whole_above ? whole : "");
    for (size_t first = 0, lines = 0; first < count; first += width) {
        size_t last = word_min(count, first + width);
        put(&pen, indent);
        put(&pen, frame.open);
        if (style >= RANGE_BEFORE && style != NO_LABEL)
            put_label(&pen, style, first + 1, last);
        put(&pen, first == 0 && !whole_above ? whole : "");
        for (size_t i = first; i < last; i++) {
            put(&pen, group && i > first && i % group == 0 ? frame.gap : "");
            put(&pen, i == interrupted ? interruption : "");
            bool edited = i + 1 == edit.position;
            if (edited)
                written.place = pen.place;
            if (edited && edit.kind != EDIT_NONE && edit.kind != EDIT_DROP)
                put_digit(&pen, edit.byte, upper);
            if (!edited || edit.kind == EDIT_NONE || edit.kind == EDIT_ADD)
                put_digit(&pen, digits[i], upper);
        }
        if (style < RANGE_BEFORE && (style != BARE_AFTER || last - first == width))
            put_label(&pen, style, first + 1, last);
        put(&pen, frame.close);
        if (last < count)
            put(&pen, continued ? "\\\n" : ++lines % paragraph ? "\n" : "\n\n");
    }
    put(&pen, footer);
    assert_int_equal(fclose(pen.file), 0);
    return written;
}

milu_status layouts_open(struct context *context, struct reader *reader, const char *path) {
    context_init(context);
    return reader_open(context, reader, &(struct reader_request){.paths = &path, .count = 1});
}

void layouts_assert_reads(struct reader *reader, const char *expected) {
    size_t count = strlen(expected);
    while (!reader->ended) {
        if (reader_advance(reader, 0) != MILU_OK)
            fail_msg("%s", reader->context->message);
        assert_in_range(reader_reach(reader), 0, count);
        assert_true(memcmp(reader->digits, expected + reader->before, reader->length) == 0);
    }
    assert_int_equal(reader_reach(reader), count);
}
