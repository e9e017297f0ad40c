#include "digitfile/text/line.h"
#include "digitfile/lanes.h"

void scan_set_kinds(struct text *text, const char *separators) {
    for (int byte = 0; byte < 256; byte++)
        text->kinds[byte] = is_digit((char)byte, text->base) ? BYTE_DIGIT : BYTE_OTHER;
    for (const char *blank = " \t\f\v\\"; *blank; blank++)
        text->kinds[(uint8_t)*blank] = BYTE_BLANK;
    for (; *separators; separators++)
        text->kinds[(uint8_t)*separators] = BYTE_BLANK;
}

size_t scan_wide_blank(const char *at) {
    /* What comes along when digits are copied from a web page, or the page is saved. */
    static const char *const blanks[] = {u8"\u00a0", u8"\u2002", u8"\u2009", u8"\u200b",
                                         u8"\u202f", u8"\u3000", u8"\ufeff", "&nbsp;",
                                         "<br>",     "<BR>",     "<br/>",    "<br />"};
    if ((uint8_t)*at < 0x80 && *at != '&' && *at != '<')
        return 0;
    for (size_t i = 0; i < sizeof blanks / sizeof *blanks; i++)
        if (strncmp(at, blanks[i], strlen(blanks[i])) == 0)
            return strlen(blanks[i]);
    return 0;
}

static inline size_t copy_blocks(char *digits, const char *bytes, size_t count, unsigned base) {
    size_t done = 0;
    for (; done + LANES_BLOCK <= count; done += LANES_BLOCK) {
        lanes stray = {0};
        for (size_t i = 0; i < LANES_BLOCK; i += LANES)
            stray |= lanes_copy_digits(digits + done + i, bytes + done + i, base);
        if (lanes_any(stray))
            break;
    }
    return done;
}

size_t scan_clean(char *digits, const char *bytes, size_t count, unsigned base) {
    return base == 10 ? copy_blocks(digits, bytes, count, 10)
                      : copy_blocks(digits, bytes, count, 16);
}

struct body scan_body(const struct text *text, char *digits, const char *from, const char *limit) {
    const char *at = from;
    size_t count = 0;
    while (at < limit) {
        if (limit - at > LANES) {
            size_t run = lanes_before_flag(lanes_copy_digits(digits + count, at, text->base));
            at += run;
            count += run;
        }
        enum byte_kind kind = scan_kind(text, at);
        if (kind != BYTE_OTHER) {
            digits[count] = (char)(*at++ | 0x20);
            count += kind == BYTE_DIGIT;
            continue;
        }
        size_t blank = scan_wide_blank(at);
        if (!blank)
            break;
        at += blank;
    }
    return (struct body){from, at, count};
}

struct census scan_census(const struct text *text, const char *from, const char *end) {
    struct census census = {0};
    while (from < end) {
        size_t blank = scan_wide_blank(from);
        enum byte_kind kind = blank ? BYTE_BLANK : scan_kind(text, from);
        census.digits += kind == BYTE_DIGIT;
        census.others += kind == BYTE_OTHER && *from != ':' && *from != ',';
        census.letters += kind == BYTE_OTHER && is_letter(*from);
        from += blank ? blank : 1;
    }
    return census;
}

struct place scan_place(const struct text *text, const struct line *line, const char *byte) {
    struct place place = text->place;
    for (const char *at = line->start; at < byte; at++)
        place.column += (*at & 0xc0) != 0x80;
    return place;
}
