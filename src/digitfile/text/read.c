#include "digitfile/text/text.h"

#include <string.h>

#include "base/word.h"
#include "digitfile/text/line.h"

enum { RESUME_DIGITS = 10 };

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

/* A few digits alone on a line are not pi's if they follow a rule or repeat the count. */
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
                     : !footer_follows_digits(&body, line))
            return footer_take_line(text, source, line, body.stop);
        if (text_starts_again(text, digits, body.count))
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

milu_status text_read(struct text *text, struct source *source, char *digits, size_t *length,
                      size_t wanted) {
    /* Digits are handed over only once the footer after them has proved to be one. */
    while (!text->ended && (*length < wanted || text->footer.closed)) {
        if (text->trial && text->footer.closed)
            break;
        TRY(source_need(source, 2 * TEXT_LINE_MAX));
        if (source->at == source->end) {
            text->ended = true;
            text->footer.bytes = text->footer.open ? source->end_offset - text->footer.offset : 0;
            break;
        }
        size_t count = fast_take(text, source, digits + *length, sub_saturating(wanted, *length));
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
