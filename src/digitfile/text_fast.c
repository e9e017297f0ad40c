/* The two fast paths. Each gives what text.c would, and stops short of anything in doubt. */
#include "base/word.h"
#include "digitfile/lanes.h"
#include "digitfile/text/line.h"

/* The middle of a long line, short of the last digits before any other byte. */
static size_t take_middle(struct text *text, struct source *source, char *digits, size_t wanted) {
    size_t bytes =
        word_min(sub_saturating(source_available(source), TEXT_MARGIN), wanted + TEXT_MARGIN);
    size_t count = sub_saturating(scan_clean(digits, source->at, bytes, text->base), LANES_BLOCK);
    if (text->watched - text->count - 1 < count) {
        text->watched_place = text->place;
        text->watched_place.column += text->watched - text->count - 1;
    }
    source->at += count;
    text->count += count;
    text->place.column += count;
    return count;
}

/* The start of the next line, if this one has just `width` digits, and spaces. */
static inline const char *take_line(char *digits, const char *at, size_t width, unsigned base) {
    const char *limit = at + TEXT_PIECE;
    size_t count = 0;
    while (count <= width && at < limit) {
        lanes stray = lanes_copy_digits(digits + count, at, base);
        if (!lanes_any(stray)) {
            at += LANES;
            count += LANES;
            continue;
        }
        size_t run = lanes_before_flag(stray);
        at += run;
        count += run;
        if (*at != ' ')
            break;
        at++;
    }
    at += *at == '\\';
    at += *at == '\r';
    return *at == '\n' && count == width ? at + 1 : NULL;
}

/* Lines as wide as the widest so far, which leaves no room for a label. */
static size_t take_lines(struct text *text, struct source *source, char *digits, size_t wanted) {
    size_t width = text->width;
    size_t count = 0;
    const char *at = source->at;
    while (count < wanted && source->end - at > TEXT_LINE_MAX) {
        const char *next = take_line(digits + count, at, width, text->base);
        if (!next || text_starts_again(text, digits + count, width) ||
            text->watched - text->count - count - 1 < width)
            break;
        at = next;
        count += width;
    }
    source->at = at;
    text->count += count;
    text->lines += count / width;
    text->place.line += count / width;
    text->after_blank_line &= count == 0;
    return count;
}

size_t fast_take(struct text *text, struct source *source, char *digits, size_t wanted) {
    if (text->footer.open || text->count < TEXT_HEAD)
        return 0;
    if (text->mid_line)
        return take_middle(text, source, digits, wanted);
    bool labelled = text->before.seen > 1 || text->after.seen;
    return labelled || !text->width || text->lines < 2 ? 0
                                                       : take_lines(text, source, digits, wanted);
}
