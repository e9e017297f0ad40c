/* Reads the digits from the first on. take_line applies the rules to one line. Two fast paths give
 * what it would, for the middle of a long line and for lines just like the last. */
#include "digitfile/lanes.h"
#include "digitfile/text/line.h"

/* Whether a line's digits repeat the file's first: a second copy, with no "3." to give it away. */
static inline bool starts_again(const struct text *text, const char *digits, size_t count) {
    size_t length = text->integer.length - 1;
    if (text->whole[length] == '.' || !text->like_expected || count < MANY_DIGITS)
        return false;
    size_t skipped = *text->whole && memcmp(digits, text->whole, length) == 0 ? length : 0;
    return count >= MANY_DIGITS + skipped && text->count >= MANY_DIGITS &&
           memcmp(digits + skipped, text->head, MANY_DIGITS) == 0 &&
           strspn(text->head, "0") < MANY_DIGITS;
}

static struct line next_line(const struct text *text, const struct source *source) {
    size_t length = word_min(source_available(source), TEXT_LINE_MAX);
    const char *feed = memchr(source->at, '\n', length);
    const char *end = memchr(source->at, '\r', feed ? (size_t)(feed - source->at) : length);
    end = end ? end : feed;
    return (struct line){.start = source->at,
                         .end = end ? end : source->at + length,
                         .first = !text->mid_line,
                         .last = end || length < TEXT_LINE_MAX};
}

static void move_past(struct text *text, struct source *source, const struct line *line) {
    const char *end = line->end;
    text->mid_line = !line->last;
    text->place = line->last ? (struct place){text->place.line + 1, 1}
                             : scan_place(text->place, line->start, end);
    source->at = end + (line->last && end < source->end ? 1 + (*end == '\r' && end[1] == '\n') : 0);
}

/* Counts a line's digits as read. Any rule or heading before them was then no footer. */
static void commit(struct text *text, const struct line *line, const char *digits) {
    const struct body *body = &line->body;
    if (!text->count)
        text->group = scan_group(body->start, body->stop, text->base) % body->count;
    if (text->count < TEXT_HEAD)
        memcpy(text->head + text->count, digits, word_min(body->count, TEXT_HEAD - text->count));
    if (text->watched - text->count - 1 < body->count) {
        const char *at = body->start;
        for (uint64_t count = text->count + 1; count < text->watched; count++)
            at = scan_blanks(text->separators, at + 1, body->stop);
        text->watched_place = scan_place(text->place, line->start, at);
    }
    uint64_t heading = text->footer.heading;
    if (heading && heading - text->count > 1 && !text->odd_label.line)
        text->odd_label = (struct odd_label){text->footer.place.line, heading, text->count};
    text->headings += heading != 0;
    text->is_ruled |= text->footer.state && !heading;
    text->footer.state = FOOTER_NONE;
    text->footer.heading = 0;
    text->after_blank_line = false;

    bool starts_line = line->first || !text->count;
    text->lines += starts_line;
    text->last_width = starts_line && line->last ? body->count : 0;
    text->width = word_max(text->width, text->last_width);
    if (line->before.end)
        label_record(text, &text->before, &line->before);
    text->count += body->count;
    if (line->after.end)
        label_record(text, &text->after, &line->after);
}

static milu_status take_line(struct text *text, const struct source *source, struct line *line,
                             char *digits) {
    if (text->footer.state == FOOTER_FINAL)
        return footer_take(text, source, line, line->start);
    if (line->first)
        label_find_before(text, line);
    const char *limit = line->last ? line->end : line->start + TEXT_PIECE;
    line->body = scan_body(text, digits, line->before.end ? line->before.end : line->start, limit);
    if (!line->last && line->body.stop >= limit)
        line->end = line->body.stop;
    if (line->last && line->body.count)
        label_find_after(text, line);
    bool complete = line->after.end || line->body.stop >= line->end;
    if (complete && !line->body.count) {
        text->after_blank_line |= line->first;
        return MILU_OK;
    }
    if (line->first && footer_claims(text, line))
        return footer_take(text, source, line, line->start);
    if (line->first && starts_again(text, digits, line->body.count))
        return footer_fail_repeated(text, source);
    if (line->body.count)
        commit(text, line, digits);
    return complete ? MILU_OK : footer_take(text, source, line, line->body.stop);
}

/* Whether a fast path may run. */
static bool is_steady(const struct text *text) {
    return text->count >= TEXT_HEAD && !text->footer.state;
}

/* The middle of a long line. It leaves the last block of digits before any other byte to take_line,
 * since they may belong to a label. */
static bool take_blocks(struct text *text, struct source *source, char *digits, size_t wanted) {
    if (!text->mid_line || !is_steady(text))
        return false;
    size_t bytes = sub_saturating(source_available(source), TEXT_MARGIN);
    bytes = word_min(bytes, wanted + (text->watched ? 0 : TEXT_MARGIN));
    size_t count =
        sub_saturating(lanes_copy_blocks(digits, source->at, bytes, text->base), LANES_BLOCK);
    source->at += count;
    text->count += count;
    text->place.column += count;
    return count > 0;
}

static inline uint64_t numerals_value(const char *at, const char *end) {
    uint64_t value = 0;
    for (; at < end; at++)
        value = is_numeral(*at) ? 10 * value + (uint64_t)(*at - '0') : value;
    return value;
}

/* The lines that are laid out just as `line`, the last one, with their label in step. */
static void take_alike(struct text *text, struct source *source, const struct line *line,
                       char *digits, size_t wanted) {
    struct label label = line->before.end ? line->before : line->after;
    struct labels *labels = line->before.end ? &text->before : &text->after;
    const char *model = line->start, *at = line->body.start, *stop = line->body.stop;
    size_t length = (size_t)(source->at - model), width = line->body.count, groups = 0, lines = 0;
    size_t most =
        word_min(wanted / width, sub_saturating(source_available(source), LANES) / length);
    uint64_t other_labels = text->before.seen + text->after.seen - (label.end ? labels->seen : 0);
    if (!most || text->lines < 3 || length > TEXT_PIECE || other_labels)
        return;
    uint16_t starts[TEXT_LINE_MAX / 2], counts[TEXT_LINE_MAX / 2];
    uint64_t step = labels->are_positions ? width : 1;
    uint64_t value = label.end ? numerals_value(label.last_number, label.end) : 0;
    for (size_t shift = length; lines < most; shift += length, lines++) {
        if (!lanes_copy_alike(digits, model + shift, model, length + 1, text->base) ||
            (label.end &&
             numerals_value(label.last_number + shift, label.end + shift) != (value += step)))
            break;
        for (; at < stop; at = scan_blanks(text->separators, at + counts[groups++], stop)) {
            starts[groups] = (uint16_t)(at - model);
            counts[groups] = (uint16_t)scan_group(at, stop, text->base);
        }
        for (size_t i = 0; i < groups; digits += counts[i++])
            for (size_t done = 0; starts[i] && done < counts[i]; done += LANES)
                lanes_copy_digits(digits + done, model + shift + starts[i] + done, 16);
        if (starts_again(text, digits - width, width))
            break;
    }
    source->at += lines * length;
    text->count += lines * width;
    text->lines += lines;
    text->place.line += lines;
    if (label.end)
        *labels = (struct labels){labels->seen + lines, labels->value + lines * step,
                                  labels->count + lines * width, labels->are_positions};
}

milu_status text_read(struct text *text, struct source *source, char *digits, size_t *length,
                      size_t wanted) {
    /* A footer is read to its end before the last digits are returned, since it may yet turn out
     * to be damage. */
    while (!text->ended && (text->footer.state == FOOTER_FINAL ? !text->trial : *length < wanted)) {
        TRY(source_need(source, 2 * TEXT_LINE_MAX));
        if (source->at == source->end) {
            text->ended = true;
            text->footer.bytes = text->footer.state ? source->end_offset - text->footer.offset : 0;
            break;
        }
        uint64_t before = text->count;
        char *next = digits + *length;
        size_t room = word_min(sub_saturating(wanted, *length), text->watched - before - 1);
        if (!take_blocks(text, source, next, room)) {
            struct line line = next_line(text, source);
            TRY(take_line(text, source, &line, next));
            move_past(text, source, &line);
            size_t taken = text->count - before;
            if (taken && line.first && line.last && is_steady(text))
                take_alike(text, source, &line, next + taken, sub_saturating(room, taken));
        }
        *length += text->count - before;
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
           scan_group(bytes, bytes + PROBE_BYTES, text->base) == PROBE_BYTES;
}

/* In one long line, a digit's offset follows from its position. That the line is unbroken cannot be
 * proved without reading it, so this probes where breaks are likely: files are cut, joined and
 * wrapped at round counts, and one that was pasted twice has a seam in the middle. */
milu_status text_jump(struct text *text, struct source *source, uint64_t count) {
    uint64_t here = source_offset(source, source->at);
    uint64_t origin = text->origin;
    count = sub_saturating(word_min(count, sub_saturating(source->size, origin)), LANDING);
    if (!source->seekable || !text->mid_line || text->footer.state ||
        here - origin != text->count || count < text->count + JUMP_MIN)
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
