#include "api/convert.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/count.h"
#include "base/os/libc.h"
#include "digitfile/layout.h"

enum pass { PASS_SURVEY, PASS_WRITE, PASS_READ_BACK };

/* The output leaves the page cache in steps of this many digits. The disk then works all along, and
 * the same pages are used again. Fresh ones would push the input out, and on a virtual machine
 * they can take longer to get than the conversion takes. */
enum { RELEASE_DIGITS = 16 << 20 };

static bool passed_release(const struct digest *digest, size_t count) {
    return digest->digits % RELEASE_DIGITS < count;
}

/* `done` is the share of the pass. Writing counts for twice the time of reading. */
static void report(const struct conversion *conversion, enum pass pass, double done) {
    static const char *const phases[] = {"read", "write", "check"};
    const double weights[] = {conversion->surveyed, 2, conversion->read_back};
    double before = 0, all = 0;
    for (enum pass each = PASS_SURVEY; each <= PASS_READ_BACK; each++) {
        before += each < pass ? weights[each] : 0;
        all += weights[each];
    }
    context_report(conversion->reader->context, phases[pass],
                   (before + done * weights[pass]) / all);
}

/* Reads a whole file. The length of text is not known yet, so its bytes measure the progress. */
static milu_status read_pass(const struct conversion *conversion, enum pass pass,
                             struct digest *digest, struct reader *reader) {
    *digest = digest_start(reader);
    for (size_t count = 1; count;) {
        TRY(digest_next(digest, reader, &count));
        if (pass == PASS_READ_BACK && passed_release(digest, count))
            file_release_clean(reader->source.file, reader->source.end_offset);
        report(conversion, pass,
               reader->is_ycd ? (double)digest->digits / (double)reader->set.end
                              : (double)reader->source.end_offset / (double)reader->source.size);
    }
    return MILU_OK;
}

/* Output that will be read back needs only the number of digits beforehand, and not their hash. */
static milu_status survey(struct conversion *conversion) {
    struct reader *reader = conversion->reader;
    if (!conversion->read_back)
        return read_pass(conversion, PASS_SURVEY, &conversion->digest, reader);
    while (!reader->ended) {
        TRY(reader_advance(reader, 0));
        report(conversion, PASS_SURVEY,
               (double)reader->source.end_offset / (double)reader->source.size);
    }
    conversion->digest.digits = reader_reach(reader);
    return MILU_OK;
}

static const char *input_name(const struct reader *reader) {
    return reader->set.length > 1 ? "the set" : reader->source.name;
}

static milu_status refuse_warnings(const struct reader *reader) {
    struct layout layout;
    layout_describe(&layout, reader);
    for (int i = 0; i < layout.note_count; i++)
        if (layout.notes[i].is_warning)
            return context_fail(reader->context, MILU_INVALID,
                                "%s is not converted, since the copy would look sound: %s",
                                input_name(reader), layout.notes[i].text);
    return MILU_OK;
}

/* The reader lets one wrong digit pass at the start, so that verify can point to it. A .ycd header
 * that quoted such a start could not be read. */
static milu_status check_opening(struct reader *reader) {
    struct opening found = {""}, expected = opening_of(&reader->expected, reader->base);
    size_t count;
    TRY(reader_copy(reader, found.digits, &count, 1, OPENING_DIGITS));
    TRY(refuse_warnings(reader));
    if (count && strncmp(found.digits, expected.digits, count) == 0)
        return MILU_OK;
    return context_fail(reader->context, MILU_INVALID,
                        "%s starts %s where %s has %s; see what 'milu verify' finds",
                        input_name(reader), found.digits, reader->expected.name, expected.digits);
}

milu_status convert_plan(struct conversion *conversion, struct reader *reader,
                         const struct constant *constant, const struct sink_target *target) {
    bool in_place = target->format != SINK_YCD && !*output_partial_path(target->path).text;
    *conversion = (struct conversion){
        .reader = reader,
        .target = *target,
        .request = {.constant = constant, .digits = 1, .base = reader->base},
        .digest.digits = reader->set.end,
        .surveyed = !reader->is_ycd || in_place,
        .read_back = !in_place,
    };
    reader->phase = NULL;
    TRY(check_opening(reader));
    /* For one digit, so that a mistyped folder does not wait for the survey. */
    TRY(sink_probe(reader->context, target, &conversion->request));
    if (conversion->surveyed)
        TRY(survey(conversion));
    conversion->request.digits = conversion->digest.digits;
    TRY(refuse_warnings(reader));
    return reader_check_integer_part(reader);
}

/* The survey's result is compared before the last digits go out, so a pipe never gets a whole copy
 * of an input that changed. */
static milu_status write_pass(struct conversion *conversion, struct sink *sink) {
    struct reader *reader = conversion->reader;
    const struct digit_sink *calls = sink_calls(sink);
    uint64_t total = conversion->request.digits;
    struct digest digest = digest_start(reader);
    while (digest.digits < total) {
        size_t count;
        TRY(digest_next(&digest, reader, &count));
        bool last = !count || digest.digits >= total;
        bool is_same = conversion->read_back ? digest.digits == total
                                             : digest_same(digest, conversion->digest);
        if (last && !is_same)
            return context_fail(reader->context, MILU_IO, "%s changed while it was read; try again",
                                reader->source.name);
        TRY(calls->put(calls->self, reader->digits + reader->length - count, count, digest.hash));
        if (passed_release(&digest, count))
            TRY(sink_release_cache(sink));
        report(conversion, PASS_WRITE, (double)digest.digits / (double)total);
    }
    conversion->digest = digest;
    return MILU_OK;
}

static milu_status compare_files(const struct conversion *conversion, const char *const *paths,
                                 size_t count) {
    const struct reader *input = conversion->reader;
    struct context *context = input->context;
    struct reader_request request = {
        .paths = paths, .count = count, .expected = &input->expected, .base = input->base};
    struct reader reader;
    struct digest found = {0};
    milu_status status = reader_open(context, &reader, &request);
    if (status == MILU_OK)
        status = read_pass(conversion, PASS_READ_BACK, &found, &reader);
    reader_close(&reader);
    if (status == MILU_INVALID)
        return context_fail(context, MILU_WRONG,
                            "what was written is damaged when read back; suspect the disk or the "
                            "memory");
    TRY(status);
    if (digest_same(found, conversion->digest))
        return MILU_OK;
    return context_fail(context, MILU_WRONG,
                        "what was written reads back as %s digits with hash61 %" PRIu64
                        ", and not %s with %" PRIu64 "; suspect the disk or the memory",
                        count_grouped(found.digits).text, found.hash,
                        count_grouped(conversion->digest.digits).text, conversion->digest.hash);
}

static milu_status read_back(const struct conversion *conversion) {
    size_t count = sink_file_count(&conversion->target, &conversion->request), named = 0;
    char **paths = calloc(count, sizeof *paths);
    for (; paths && named < count; named++) {
        struct path file = sink_file_path(&conversion->target, &conversion->request, named);
        paths[named] = strdup(output_partial_path(file.text).text);
        if (!paths[named])
            break;
    }
    milu_status status = named == count ? compare_files(conversion, (const char **)paths, count)
                                        : context_fail(conversion->reader->context, MILU_NO_MEMORY,
                                                       "no memory for the list of blocks");
    while (named)
        free(paths[--named]);
    free((void *)paths);
    return status;
}

milu_status convert_run(struct conversion *conversion) {
    struct sink sink;
    TRY(sink_init(conversion->reader->context, &sink, &conversion->target, &conversion->request));
    const struct digit_sink *calls = sink_calls(&sink);
    milu_status status = write_pass(conversion, &sink);
    if (status == MILU_OK && conversion->read_back)
        status = read_back(conversion);
    if (status == MILU_OK)
        status = calls->finish(calls->self, &(struct digits_result){0});
    sink_clear(&sink);
    return status;
}
