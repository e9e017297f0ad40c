/* Tells digits from blanks. A separator such as a comma is a blank only in a file that uses it from
 * the start: elsewhere it is a damaged digit, and passing over it would shift every position. */
#include "digitfile/lanes.h"
#include "digitfile/text/line.h"

uint32_t scan_character(const char *at, size_t *length) {
    uint8_t lead = (uint8_t)*at;
    size_t bytes = lead < 0xc2 || lead > 0xf4 ? 1 : 2 + (size_t)(lead >= 0xe0) + (lead >= 0xf0);
    uint32_t code = lead & (0x7fu >> bytes);
    for (*length = 1; *length < bytes && (at[*length] & 0xc0) == 0x80; ++*length)
        code = code << 6 | (at[*length] & 0x3f);
    return lead < 0x80 ? lead : bytes > 1 && *length == bytes ? code : 0;
}

/* A tag that holds a long number is text, lest digits hide in it. */
static size_t tag_length(const char *at) {
    size_t length = 1;
    while (length < TEXT_MARGIN / 2 && !strchr("<>\r\n", at[length]) &&
           scan_group(at + length, at + length + FEW_DIGITS, 10) < FEW_DIGITS)
        length++;
    return at[length] == '>' && is_letter(at[1 + (at[1] == '/')]) ? length + 1 : 0;
}

static size_t blank_length(const char *separators, const char *at) {
    static const char *const markup[] = {"&nbsp;", "&#160;", "&thinsp;", "<br>",
                                         "<BR>",   "<br/>",  "<br />"};
    if (is_one_of(*at, separators) || is_one_of(*at, "\t\f\v\\"))
        return *at == '<' ? tag_length(at) : 1u + (is_one_of(*at, "\"'") && is_one_of(at[1], ",;"));
    for (size_t i = 0; (*at == '&' || *at == '<') && i < sizeof markup / sizeof *markup; i++)
        if (strncmp(at, markup[i], strlen(markup[i])) == 0)
            return strlen(markup[i]);
    /* Unicode's spaces, and its invisible hyphen, joiners and direction marks. */
    size_t length;
    uint32_t code = scan_character(at, &length);
    bool is_blank = code == 0xa0 || code == 0xad || (code >= 0x2000 && code <= 0x200f) ||
                    (code >= 0x2028 && code <= 0x202f) || (code >= 0x205f && code <= 0x2069) ||
                    code == 0x3000 || code == 0xfeff;
    return is_blank ? length : 0;
}

const char *scan_blanks(const char *separators, const char *at, const char *end) {
    for (size_t length = 1; length && at < end && !is_numeral(*at); at += length)
        length = *at == ' ' ? 1 : blank_length(separators, at);
    return at;
}

size_t scan_group(const char *at, const char *end, unsigned base) {
    size_t count = 0;
    while (at + count < end && is_digit(at[count], base))
        count++;
    return count;
}

struct body scan_body(const struct text *text, char *digits, const char *at, const char *end) {
    const char *start = scan_blanks(text->separators, at, end), *group = start;
    size_t count = 0;
    for (at = start; at < end && is_digit(*at, text->base);) {
        size_t run = LANES;
        for (group = at; run == LANES && end - at >= LANES; at += run, count += run)
            run = lanes_before_flag(lanes_copy_digits(digits + count, at, text->base));
        while (run == LANES && at < end && is_digit(*at, text->base))
            digits[count++] = (char)(*at++ | 0x20);
        at = end - at > 1 && *at == ' ' && is_digit(at[1], text->base)
                 ? at + 1
                 : scan_blanks(text->separators, at, end);
    }
    return (struct body){start, group, at, count};
}

/* A quote or a bar before the digits is a separator, as in source code or a table. Others are
 * learnt from the second gap that has them, or the first if the constant's opening would show a
 * lost digit. */
void scan_learn_separators(struct text *text, const char *line, const char *number, const char *at,
                           const char *end) {
    const char *opener =
        number > line && is_one_of(number[-1], "\"'|") ? number - 1 : scan_blanks("", line, number);
    if (is_one_of(*opener, "\"'|"))
        snprintf(text->separators, sizeof text->separators, "%c+", *opener);
    end = at + word_min((size_t)(end - at), TEXT_PIECE / 4);
    size_t first_seen[128] = {0}, usual = word_min(scan_group(at, end, text->base), 4);
    for (size_t count = 0, run; (run = scan_group(at, end, text->base));) {
        const char *next = scan_blanks(TEXT_GAPS, at += run, end);
        count += run;
        bool leads_on = scan_group(next, end, text->base) >= usual;
        for (; leads_on && (at = scan_blanks("\r\n", at, next)) < next;
             at += blank_length(TEXT_GAPS, at)) {
            size_t *first = &first_seen[(int)*at];
            *first = *first ? *first : count;
            if ((count <= FEW_DIGITS || *first < count) && !is_one_of(*at, text->separators))
                text->separators[strlen(text->separators)] = *at;
        }
        at = next;
    }
}

const char *scan_word(const char **cursor, const char *end) {
    for (const char *at = *cursor; (at = scan_blanks("<", at, end)) < end;) {
        at += at[0] == '0' && (at[1] | 0x20) == 'x' ? 2 : 0;
        const char *word = at;
        bool is_number = is_numeral(*word) || !is_letter(word[scan_group(word, end, 16)]);
        while (is_letter(*at) || (is_number && is_numeral(*at)))
            at++;
        *cursor = at += at == word;
        if (is_number && is_digit(*word, 16))
            return word;
    }
    return NULL;
}

struct place scan_place(struct place place, const char *from, const char *to) {
    for (; from < to; from++)
        place.column += (*from & 0xc0) != 0x80;
    return place;
}
