#include <stdio.h>
#include <stdlib.h>

#include "apps/cli/commands.h"
#include "apps/cli/digit_input.h"
#include "base/output.h"
#include "base/word.h"

enum { DEFAULT_COUNT = 50, RECORDED_DIGITS_MAX = 10000000 };

static milu_status fail_past_end(struct session *session, const struct reader *reader) {
    const struct option_values *options = &session->arguments.options;
    uint64_t from = options->from_position;
    uint64_t length = reader_reach(reader);
    record_set_count(&session->record, "digits", length);
    if (from > length)
        return context_fail(session->context, MILU_INVALID,
                            "position %s is past the end: there are %s digits; lower --from",
                            count_grouped(from).text, count_grouped(length).text);
    return context_fail(session->context, MILU_INVALID,
                        "the range runs past the end: there are %s digits; lower --count to %s",
                        count_grouped(length).text, count_grouped(length - from + 1).text);
}

static milu_status record_range(struct session *session, struct reader *reader, void *digits) {
    const struct option_values *options = &session->arguments.options;
    size_t copied;
    TRY(reader_copy(reader, digits, &copied, options->from_position,
                    options->count ? options->count : DEFAULT_COUNT));
    if (copied == 0 || copied < options->count)
        return fail_past_end(session, reader);
    record_set_count(&session->record, "from", options->from_position);
    record_set_count(&session->record, "count", copied);
    record_set(&session->record, "text", json_stringn_nocheck(digits, copied));
    return MILU_OK;
}

/* For a range too long to record. It is read twice and printed the second time, so that a short or
 * damaged file gives no output at all. */
static milu_status stream_range(struct session *session, struct reader *reader, void *output) {
    const struct option_values *options = &session->arguments.options;
    uint64_t before = options->from_position - 1;
    uint64_t last = before + word_min(options->count, UINT64_MAX - before);
    for (int pass = 0; pass < 2; pass++) {
        for (uint64_t done = before; done < last; done = reader_reach(reader)) {
            TRY(reader_seek(reader, done + 1));
            if (done >= reader_reach(reader))
                return fail_past_end(session, reader);
            if (pass > 0)
                TRY(output_write(session->context, output, reader->digits + (done - reader->before),
                                 word_min(last, reader_reach(reader)) - done));
        }
        progress_erase(&session->progress);
        reader->phase = NULL;
    }
    record_set_count(&session->record, "count", options->count);
    return MILU_OK;
}

static milu_status run(struct session *session) {
    const struct option_values *options = &session->arguments.options;
    struct context *context = session->context;
    if (!options->from_position)
        return context_fail(context, MILU_INVALID, "show needs a position; add --from POSITION");
    if (options->count > RECORDED_DIGITS_MAX && options->json)
        return context_fail(context, MILU_INVALID,
                            "JSON holds at most %s digits; lower --count or drop --json",
                            count_grouped(RECORDED_DIGITS_MAX).text);
    milu_status status;
    if (options->count > RECORDED_DIGITS_MAX) {
        struct output output;
        TRY(output_init(context, &output, "-", 0));
        progress_spare_stdout(&session->progress);
        status = input_run(session, 0, INPUT_PARTIAL | INPUT_TWICE, stream_range, &output);
        if (status == MILU_OK)
            status = output_commit(context, &output);
        output_clear(&output);
        return status;
    }
    char *digits = malloc(word_max(options->count, DEFAULT_COUNT));
    if (!digits)
        return context_fail(context, MILU_NO_MEMORY, "no memory to hold the digits");
    status = input_run(session, 0, INPUT_PARTIAL, record_range, digits);
    free(digits);
    return status;
}

static void print(const struct session *session) {
    puts(record_text(&session->record, "text"));
}

static void summarize(const struct session *session) {
    uint64_t count = record_count(&session->record, "count");
    fprintf(stderr, "%s digit%s from position %s\n", count_grouped(count).text, count_plural(count),
            count_grouped(session->arguments.options.from_position).text);
    input_summarize(session);
}

const struct command show_command = {
    .name = "show",
    .operands = "FILE...",
    .least_operands = 1,
    .most_operands = OPERANDS_ANY,
    .summary = "Print the digits at a position in a file",
    .description =
        "Prints 50 digits, or --count of them, from a text file or the blocks of a .ycd\n"
        "set. It seeks in .ycd and in text that is one long line. - is standard input.",
    .options = {OPTION_FROM_POSITION, OPTION_COUNT, OPTION_CONSTANT, OPTION_FILE_BASE},
    .examples = {{"milu show pi.txt --from 762 --count 6", "the first six nines"},
                 {"milu show *.ycd --from 1b", "50 digits from the billionth"}},
    .run = run,
    .print = print,
    .summarize = summarize,
};
