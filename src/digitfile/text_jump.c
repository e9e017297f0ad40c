/* In one long line, a digit's offset follows from its position. That the line is unbroken cannot be
 * proved without reading it, so this looks where breaks are put: files are cut, joined and wrapped
 * at round counts, and one that was pasted twice has a seam in the middle. */
#include "base/word.h"
#include "digitfile/lanes.h"
#include "digitfile/text/line.h"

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
