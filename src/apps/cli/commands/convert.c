#include <stdio.h>
#include <string.h>

#include "api/convert.h"
#include "apps/cli/commands.h"
#include "apps/cli/computation.h"
#include "apps/cli/destination.h"
#include "apps/cli/digit_input.h"
#include "apps/cli/file_ending.h"
#include "apps/cli/input_guard.h"
#include "digitfile/digit.h"

struct job {
    struct sink_target target;
    struct path stem; /* of the blocks' names, if that is not -o as it stands */
    struct conversion conversion;
};

/* A name that ends in .ycd chooses the format. It is the one block itself, or with --block-size it
 * gives the stem of the set. */
static void choose_target(struct job *job, const struct option_values *options) {
    struct sink_target *target = &job->target;
    *target = destination_named(options);
    if (!file_ending_is(target->path, YCD_ENDING) ||
        (options->given[OPTION_FORMAT] && target->format != SINK_YCD))
        return;
    target->format = SINK_YCD;
    target->names_block = !target->block_size;
    if (target->block_size) {
        int length = (int)(strlen(target->path) - strlen(YCD_ENDING));
        job->stem = path_format("%.*s", length, target->path);
        target->path = job->stem.text;
    }
}

/* Refuses a target that cannot hold so many digits, or that would replace an input. */
static milu_status check_target(const struct session *session, const struct sink_target *target,
                                uint64_t digits) {
    struct digits_request request = {.constant = &session->arguments.constant, .digits = digits};
    TRY(destination_check(session->context, target, &request));
    struct input_guard guard;
    TRY(input_guard_init(&guard, session));
    milu_status status = MILU_OK;
    for (uint64_t i = 0; status == MILU_OK && i < sink_file_count(target, &request); i++)
        status = input_guard_check(&guard, sink_file_path(target, &request, i).text);
    input_guard_clear(&guard);
    return status;
}

static void record_output(struct record *record, const struct conversion *conversion) {
    static const char *const formats[] = {
        [SINK_TEXT] = "text", [SINK_GROUPED] = "grouped", [SINK_YCD] = "ycd"};
    const struct sink_target *target = &conversion->target;
    record_set_wide(record, "hash61", conversion->digest.hash);
    record_set_text(record, "output", sink_file_path(target, &conversion->request, 0).text);
    record_set_text(record, "output_format", formats[target->format]);
    record_set_count(record, "output_files", sink_file_count(target, &conversion->request));
    record_set_flag(record, "read_back", conversion->read_back);
}

static milu_status convert(struct session *session, struct reader *reader, void *self) {
    struct job *job = self;
    struct conversion *conversion = &job->conversion;
    TRY(convert_plan(conversion, reader, &session->arguments.constant, &job->target));
    record_set_count(&session->record, "digits", conversion->request.digits);
    TRY(check_target(session, &job->target, conversion->request.digits));
    TRY(convert_run(conversion));
    record_output(&session->record, conversion);
    return MILU_OK;
}

/* A pattern such as *.ycd would take such a block for a part of the new set. */
static void warn_of_older_block(struct session *session, const struct conversion *conversion) {
    const struct sink_target *target = &conversion->target;
    if (target->format != SINK_YCD || target->names_block)
        return;
    uint64_t next = sink_file_count(target, &conversion->request);
    struct file_info older;
    if (file_info_at(&older, sink_file_path(target, &conversion->request, next).text) != 0)
        return;
    char text[128];
    snprintf(text, sizeof text,
             "block %s of an older set has the same stem; move it and any after it away",
             count_grouped(next).text);
    session_warn(session, text);
}

static milu_status run(struct session *session) {
    const struct option_values *options = &session->arguments.options;
    if (!options->output)
        return context_fail(session->context, MILU_INVALID,
                            "convert needs a name for its output; add -o OUT, or -o - for "
                            "standard output");
    TRY(session_check_output(session));
    if (option_names_stdout(options->output))
        progress_spare_stdout(&session->progress);
    struct job job;
    choose_target(&job, options);
    TRY(check_target(session, &job.target, 1)); /* what can be told before the digits are counted */
    record_set_real(&session->record, "seconds.total", 0); /* which session_run then fills in */
    TRY(input_run(session, 0, INPUT_TWICE, convert, &job));
    const char *warning = destination_warning(&job.target, &job.conversion.request);
    if (warning)
        session_warn(session, warning);
    warn_of_older_block(session, &job.conversion);
    return MILU_OK;
}

static void summarize(const struct session *session) {
    const struct record *record = &session->record;
    const char *output = record_text(record, "output");
    uint64_t digits = record_count(record, "digits");
    uint64_t more = record_count(record, "output_files") - 1;
    fprintf(stderr, "%s %s digit%s%s in %s, as %s to %s", count_grouped(digits).text,
            digit_base_name((unsigned)record_count(record, "base")), count_plural(digits),
            computation_constant_text(session).text, record_duration(record, "seconds.total").text,
            record_text(record, "output_format"),
            strcmp(output, "-") == 0 ? "standard output" : output);
    if (more)
        fprintf(stderr, " and %s more block%s", count_grouped(more).text, count_plural(more));
    fprintf(stderr, "\n  hash61 %s, %s\n", record_text(record, "hash61"),
            record_flag(record, "read_back") ? "confirmed by reading the output back"
                                             : "confirmed as the digits went out");
    input_summarize(session);
}

const struct command convert_command = {
    .name = "convert",
    .operands = "FILE...",
    .least_operands = 1,
    .most_operands = OPERANDS_ANY,
    .summary = "Rewrite a file of digits as text, grouped text or .ycd",
    .description =
        "Copies the digits to -o OUT in constant memory. OUT appears once it has been\n"
        "read back with the hash of the input. A damaged or incomplete input is refused.\n"
        "-o X.ycd writes that one packed file. --format ycd -o X writes 'X - 0.ycd' and\n"
        "on. The base stays as it is. - is standard input; a pipe is first copied to\n"
        "the --scratch folder, or else to TMPDIR.",
    .options = {OPTION_OUTPUT, OPTION_FORMAT, OPTION_BLOCK_SIZE, OPTION_CONSTANT, OPTION_FILE_BASE,
                OPTION_SCRATCH},
    .examples = {{"milu convert pi.txt -o pi.ycd", "pack 19 digits into 8 bytes"},
                 {"milu convert *.ycd -o pi.txt", "y-cruncher's blocks as one line of text"},
                 {"milu convert pi.txt -o pi --format ycd --block-size 100m", "a set of blocks"},
                 {"milu convert page.html -o - --format grouped", "the digits of a web page"}},
    .run = run,
    .summarize = summarize,
};
