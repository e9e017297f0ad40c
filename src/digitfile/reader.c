#include "digitfile/reader.h"

#include <stdlib.h>
#include <string.h>

#include "base/os/libc.h"
#include "base/word.h"
#include "constants/constants.h"
#include "digitfile/digit.h"

enum { BATCH_DIGITS = 128 << 10 };

static bool is_named_ycd(const char *path) {
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, ".ycd") == 0;
}

/* Fails, naming the kind of file, if the unread bytes start as an archive or UTF-16 does. */
static milu_status refuse_other_formats(const struct source *source) {
    static const struct {
        const char *signature, *kind, *remedy;
    } kinds[] = {
        {"\xff\xfe", "UTF-16 text", "save it as UTF-8, or pipe it through 'iconv -f UTF-16'"},
        {"\xfe\xff", "UTF-16 text", "save it as UTF-8, or pipe it through 'iconv -f UTF-16'"},
        {"\x1f\x8b", "compressed with gzip", "unpack it, or pipe it through 'gzip -dc'"},
        {"BZh", "compressed with bzip2", "unpack it, or pipe it through 'bzip2 -dc'"},
        {"\3757zXZ", "compressed with xz", "unpack it, or pipe it through 'xz -dc'"},
        {"\x28\xb5\x2f\xfd", "compressed with zstd", "unpack it, or pipe it through 'zstd -dc'"},
        {"PK\3\4", "a compressed zip archive", "unpack it, or pipe it from 'unzip -p'"},
        {"7z\xbc\xaf", "a compressed 7z archive", "unpack it"},
        {"Rar!\x1a", "a compressed rar archive", "unpack it"},
        {"%PDF-", "a PDF document", "extract its text, as 'pdftotext' does"},
    };
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++)
        if (strncmp(source->at, kinds[i].signature, strlen(kinds[i].signature)) == 0)
            return context_fail(source->context, MILU_INVALID, "%s is %s; %s", source->name,
                                kinds[i].kind, kinds[i].remedy);
    return MILU_OK;
}

static milu_status check_base(const struct reader *reader, const struct reader_request *request) {
    if (request->base && request->base != reader->base)
        return context_fail(reader->context, MILU_INVALID, "%s holds %s digits; drop --base %u",
                            reader->source.name, digit_base_name(reader->base), request->base);
    return MILU_OK;
}

static milu_status open_set(struct reader *reader, const struct reader_request *request) {
    TRY(ycd_set_init(&reader->set, &reader->source, request->paths, request->count,
                     &reader->expected));
    reader->base = reader->set.blocks[0].header.base;
    TRY(check_base(reader, request));
    return request->partial ? MILU_OK : ycd_set_require_whole(&reader->set, reader->context);
}

milu_status reader_open(struct context *context, struct reader *reader,
                        const struct reader_request *request) {
    *reader = (struct reader){.context = context, .partial = request->partial};
    struct source *source = &reader->source;
    reader->digits = calloc(READER_KEEP_MAX + BATCH_DIGITS + TEXT_LINE_MAX + READER_SLACK, 1);
    if (!reader->digits)
        return context_fail(context, MILU_NO_MEMORY, "no memory to read %s", request->paths[0]);
    TRY(source_open(context, source, request->paths[0]));
    if (request->spool && !source->seekable && request->count == 1)
        TRY(source_spool(source, request->spool));
    TRY(source_need(source, YCD_HEADER_MAX));
    TRY(refuse_other_formats(source));
    if (request->expected)
        reader->expected = *request->expected;
    else
        TRY(constant_start_compute(context, &reader->expected, &constant_pi));
    reader->is_ycd = request->count > 1 || ycd_has_header(source) || is_named_ycd(source->name);
    if (reader->is_ycd)
        return open_set(reader, request);
    TRY(text_start(&reader->text, source, &reader->expected, request->base));
    reader->base = reader->text.base;
    reader->first_text = reader->text;
    return check_base(reader, request);
}

void reader_close(struct reader *reader) {
    source_close(&reader->source);
    ycd_set_clear(&reader->set);
    free(reader->digits);
}

static void report(const struct reader *reader, uint64_t done, uint64_t all) {
    if (reader->phase && all)
        context_report(reader->context, reader->phase, (double)done / (double)all);
}

milu_status reader_advance(struct reader *reader, size_t keep) {
    keep = word_min(keep, reader->length);
    memmove(reader->digits, reader->digits + reader->length - keep, keep);
    reader->before += reader->length - keep;
    reader->length = keep;
    if (reader->ended)
        return MILU_OK;
    struct source *source = &reader->source;
    if (!reader->is_ycd) {
        TRY(text_read(&reader->text, source, reader->digits, &reader->length, keep + BATCH_DIGITS));
        reader->ended = reader->text.ended;
        report(reader, source->end_offset, source->size);
        return MILU_OK;
    }
    size_t count;
    TRY(ycd_set_read(&reader->set, source, reader->digits + keep, &count, reader_reach(reader) + 1,
                     BATCH_DIGITS));
    reader->length += count;
    reader->ended = reader_reach(reader) == reader->set.end;
    report(reader, reader_reach(reader), reader->set.end);
    return MILU_OK;
}

static void empty(struct reader *reader, uint64_t before, bool ended) {
    reader->before = before;
    reader->length = 0;
    reader->ended = ended;
}

static milu_status restart_text(struct reader *reader) {
    reader->text = reader->first_text;
    empty(reader, 0, false);
    return source_seek(&reader->source, reader->text.origin);
}

milu_status reader_seek(struct reader *reader, uint64_t position) {
    bool outside = position <= reader->before || position > reader_reach(reader);
    if (reader->is_ycd && outside)
        empty(reader, word_min(position - 1, reader->set.end), position > reader->set.end);
    else if (position <= reader->before)
        TRY(restart_text(reader));
    for (bool may_jump = reader->partial && !reader->is_ycd;
         position > reader_reach(reader) && !reader->ended;) {
        if (may_jump && reader_reach(reader) > 0) {
            may_jump = false;
            TRY(text_jump(&reader->text, &reader->source, position - 1));
            empty(reader, reader->text.count, false);
        }
        TRY(reader_advance(reader, 0));
    }
    return MILU_OK;
}

milu_status reader_copy(struct reader *reader, char *digits, size_t *copied, uint64_t position,
                        size_t count) {
    for (*copied = 0; *copied < count;) {
        uint64_t next = position + *copied;
        TRY(reader_seek(reader, next));
        if (next > reader_reach(reader))
            break;
        size_t length = word_min(count - *copied, reader_reach(reader) - next + 1);
        memcpy(digits + *copied, reader->digits + (next - 1 - reader->before), length);
        *copied += length;
    }
    return MILU_OK;
}

milu_status reader_check_integer_part(const struct reader *reader) {
    const struct constant_start *expected = &reader->expected;
    const struct text *text = &reader->text;
    if (reader->is_ycd ? reader->set.blocks[0].header.has_first_digits : *text->whole)
        return MILU_OK;
    struct integer_text integer = integer_text(expected->integer_part, reader->base);
    if (!expected->fraction)
        return context_fail(reader->context, MILU_INVALID,
                            "%s lacks the '%s' of %s, and zeros alone prove nothing; add it",
                            reader->source.name, integer.text, expected->name);
    if (text->follows_number && text->before.seen < 2 && !text->headings)
        return context_fail(reader->context, MILU_INVALID,
                            "%s has a number before its digits that is not the integer part of "
                            "%s; they should follow '%s'",
                            reader->source.name, expected->name, integer.text);
    return MILU_OK;
}

milu_status reader_check_footer(const struct reader *reader, const char *next) {
    /* The zeros of a whole number would be found in any round count. */
    bool tells = !reader->is_ycd && reader->expected.fraction;
    return tells ? text_check_footer(&reader->text, &reader->source, next) : MILU_OK;
}

milu_status reader_locate(struct reader *reader, struct location *location, uint64_t position) {
    *location = (struct location){.file = reader->source.name};
    if (reader->is_ycd) {
        const struct ycd_block *block;
        TRY(ycd_set_find(&reader->set, reader->context, &block, &location->offset, position));
        if (reader->set.length > 1)
            location->file = block->path;
        return MILU_OK;
    }
    TRY(restart_text(reader));
    reader->text.watched = position;
    TRY(reader_seek(reader, position));
    location->place = reader->text.watched_place;
    return MILU_OK;
}
