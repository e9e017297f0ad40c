/* Reads the digits from the first on. The general path takes a line at a time, and decides what is
 * a label, a footer or damage. Two fast paths give what it would on plain digits, and stop short of
 * anything in doubt. */
#include "digitfile/lanes.h"
#include "digitfile/text/text.h"

#include <string.h>

#include "base/word.h"
#include "digitfile/text/line.h"

enum { RESUME_DIGITS = 10, REPEAT_DIGITS = 20 };

/* Whether a line's digits repeat the file's first: a second copy, with no "3." to give it away. */
static inline bool starts_again(const struct text *text, const char *digits, size_t count) {
    static const char zeros[REPEAT_DIGITS + 1] = "00000000000000000000";
    size_t length = text->integer.length - 1;
    if (text->whole[length] == '.' || text->count < REPEAT_DIGITS || !text->like_expected ||
        count < REPEAT_DIGITS)
        return false;
    size_t skipped = *text->whole && memcmp(digits, text->whole, length) == 0 ? length : 0;
    return count >= REPEAT_DIGITS + skipped &&
           memcmp(digits + skipped, text->head, REPEAT_DIGITS) == 0 &&
           memcmp(text->head, zeros, REPEAT_DIGITS) != 0;
}

static struct line next_line(const struct text *text, const struct source *source) {
    size_t length = word_min(source_available(source), TEXT_LINE_MAX);
    const char *feed = memchr(source->at, '\n', length);
    const char *end = memchr(source->at, '\r', feed ? (size_t)(feed - source->at) : length);
    end = end ? end : feed;
    return (struct line){source->at, end ? end : source->at + length, !text->mid_line,
                         end || length < TEXT_LINE_MAX};
}

static void move_to(struct text *text, struct source *source, const struct line *line,
                    const char *next) {
    text->mid_line = !line->last;
    if (text->mid_line) {
        text->place = scan_place(text, line, next);
    } else {
        text->place = (struct place){text->place.line + 1, 1};
        next += next < source->end ? 1 + (next[0] == '\r' && next[1] == '\n') : 0;
    }
    source->at = next;
}

/* Counts a line's digits as read. Any rule or heading before them was then no footer. */
static void commit(struct text *text, const struct line *line, const struct body *body,
                   const char *digits) {
    if (text->count < TEXT_HEAD)
        memcpy(text->head + text->count, digits, word_min(body->count, TEXT_HEAD - text->count));
    if (text->watched - text->count - 1 < body->count) {
        const char *at = body->start;
        for (uint64_t count = text->count; count < text->watched;) {
            size_t blank = scan_wide_blank(at);
            count += !blank && scan_kind(text, at) == BYTE_DIGIT;
            at += blank ? blank : 1;
        }
        text->watched_place = scan_place(text, line, at - 1);
    }
    if (line->last && (line->first || !text->count))
        text->width = word_max(text->width, body->count);
    uint64_t heading = text->footer.heading;
    if (heading && heading - text->count > 1 && !text->odd_label.line)
        text->odd_label = (struct odd_label){text->footer.place.line, heading, text->count};
    text->headings += heading != 0;
    text->lines += line->first || !text->count;
    text->count += body->count;
    text->footer.open = text->after_blank_line = false;
    text->footer.heading = 0;
}

/* Whether a few digits alone on a line are something else, such as a year below a rule of dashes,
 * or the count of digits so far. */
static bool stands_apart(const struct text *text, const struct line *line, size_t count) {
    struct label label;
    if (count >= RESUME_DIGITS)
        return false;
    if (text->footer.open)
        return text->footer.heading <= (text->headings ? 0 : text->count);
    return text->width >= 2 * RESUME_DIGITS && text->count % 10 == 0 &&
           label_heading(&label, line, text->count) && label.value == text->count;
}

/* Takes a line or a piece of one. *stop is where the next piece starts, if this is not the last. */
static milu_status take_line(struct text *text, const struct source *source,
                             const struct line *line, const char **stop, char *digits,
                             size_t *count) {
    const char *limit = line->last ? line->end : line->start + TEXT_PIECE;
    struct label before;
    struct label after;
    bool has_before = line->first && label_before(text, &before, line);
    struct body body = scan_body(text, digits, has_before ? before.end : line->start, limit);
    bool has_after = label_after(text, &after, &body, line);
    bool complete = has_after || body.stop >= limit;
    if (complete && !line->last)
        *stop = body.stop;
    if (complete && !body.count && !has_before) {
        text->after_blank_line |= line->first;
        return MILU_OK;
    }
    if (line->first) {
        if (complete ? !has_before && !has_after && stands_apart(text, line, body.count)
                     : !footer_follows_digits(text, &body, line))
            return footer_take_line(text, source, line, body.stop);
        if (starts_again(text, digits, body.count))
            return footer_fail_repeated(text, source);
    }
    if (has_before)
        label_record(text, &text->before, &before);
    commit(text, line, &body, digits);
    *count = body.count;
    if (has_after)
        label_record(text, &text->after, &after);
    return complete ? MILU_OK : footer_take_rest(text, source, line, body.stop);
}

/* The middle of a long line. It leaves the last block of digits before any other byte to the
 * general path, since they may belong to a label. */
static size_t take_long_line(struct text *text, struct source *source, char *digits,
                             size_t wanted) {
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

/* Returns the start of the next line if this one has exactly `width` digits and otherwise only
 * spaces; else NULL. */
static inline const char *copy_plain_line(char *digits, const char *at, size_t width,
                                          unsigned base) {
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

/* Lines with as many digits as the widest so far. One with a label would have more. */
static size_t take_plain_lines(struct text *text, struct source *source, char *digits,
                               size_t wanted) {
    size_t width = text->width;
    size_t count = 0;
    const char *at = source->at;
    while (count < wanted && source->end - at > TEXT_LINE_MAX) {
        const char *next = copy_plain_line(digits + count, at, width, text->base);
        if (!next || starts_again(text, digits + count, width) ||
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

/* Takes up to about `wanted` digits, and often none. */
static size_t take_fast(struct text *text, struct source *source, char *digits, size_t wanted) {
    if (text->footer.open || text->count < TEXT_HEAD)
        return 0;
    if (text->mid_line)
        return take_long_line(text, source, digits, wanted);
    bool plain = !text_has_labels(text) && text->width && text->lines >= 2;
    return plain ? take_plain_lines(text, source, digits, wanted) : 0;
}

milu_status text_read(struct text *text, struct source *source, char *digits, size_t *length,
                      size_t wanted) {
    /* A footer is read to its end before the last digits are returned, since it may yet turn out
     * to be damage. */
    while (!text->ended && (*length < wanted || text->footer.closed)) {
        if (text->trial && text->footer.closed)
            break;
        TRY(source_need(source, 2 * TEXT_LINE_MAX));
        if (source->at == source->end) {
            text->ended = true;
            text->footer.bytes = text->footer.open ? source->end_offset - text->footer.offset : 0;
            break;
        }
        size_t count = take_fast(text, source, digits + *length, sub_saturating(wanted, *length));
        if (count == 0) {
            struct line line = next_line(text, source);
            const char *next = line.end;
            TRY(text->footer.closed
                    ? footer_take_line(text, source, &line, line.end)
                    : take_line(text, source, &line, &next, digits + *length, &count));
            move_to(text, source, &line, next);
        }
        *length += count;
    }
    return MILU_OK;
}

enum {
    JUMP_MIN = 8 << 20, /* fewer digits are read in a few milliseconds */
    LANDING = 64 << 10, /* read before the digit that is wanted */
    PROBE_BYTES = 4 * LANES_BLOCK
};

static bool is_clean(const struct text *text, const struct source *source, uint64_t offset) {
    char bytes[PROBE_BYTES];
    return source_peek(source, bytes, PROBE_BYTES, offset - PROBE_BYTES / 2) &&
           scan_clean(bytes, bytes, PROBE_BYTES, text->base) == PROBE_BYTES;
}

/* In one long line, a digit's offset follows from its position. That the line is unbroken cannot be
 * proved without reading it, so this probes where breaks are likely: files are cut, joined and
 * wrapped at round counts, and one that was pasted twice has a seam in the middle. */
milu_status text_jump(struct text *text, struct source *source, uint64_t count) {
    uint64_t here = source_offset(source, source->at);
    uint64_t origin = here - text->count;
    if (!source->seekable || text->lines != 1 || !text->mid_line || text->group ||
        text->footer.open)
        return MILU_OK;
    count = sub_saturating(word_min(count, sub_saturating(source->size, origin)), LANDING);
    if (count < text->count + JUMP_MIN || text->place.column - text->first_column != text->count)
        return MILU_OK;

    bool clean = is_clean(text, source, origin + count);
    if (source->size / 2 > here && source->size / 2 < origin + count)
        clean = clean && is_clean(text, source, source->size / 2);
    for (uint64_t round = 1 << 16; clean && round < count; round *= 2)
        clean = is_clean(text, source, origin + round);
    for (uint64_t unit = 10000; unit < count; unit *= 10)
        for (uint64_t round = 10 * unit; clean && round < word_min(count, 100 * unit);
             round += 5 * unit)
            clean = is_clean(text, source, origin + round);
    if (!clean)
        return MILU_OK;
    text->place.column += count - text->count;
    text->count = count;
    text->jumped = true;
    return source_seek(source, origin + count);
}
