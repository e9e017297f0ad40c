#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "apps/cli/commands.h"
#include "apps/cli/file_ending.h"
#include "apps/cli/session.h"
#include "apps/cli/sweep/outputs.h"
#include "apps/cli/sweep/results.h"
#include "base/os/file.h"

static bool same_file(const char *a, const char *b) {
    struct file_info first, second;
    return file_info_at(&first, a) == 0 && file_info_at(&second, b) == 0 && first.regular &&
           file_same(&first, &second);
}

/* Editors and shells on Windows start a file with a byte order mark, or save it as UTF-16. */
static milu_status parse(struct context *context, json_t **object, FILE *file, const char *path) {
    int first = getc(file);
    if (first == 0xff || first == 0xfe)
        return context_fail(context, MILU_INVALID, "%.200s is UTF-16; save it as UTF-8", path);
    if (first != 0xef || getc(file) != 0xbb || getc(file) != 0xbf)
        ungetc(first, file);
    json_error_t error;
    *object = json_loadf(file, 0, &error);
    TRY(context_poll(context));
    if (ferror(file))
        return context_fail(context, MILU_IO, "cannot read %.200s: %s", path, strerror(errno));
    if (!*object)
        return context_fail(context, MILU_INVALID,
                            "%.200s is not JSON (line %d: %s); make it with milu sweep --json",
                            path, error.line, error.text);
    return MILU_OK;
}

static milu_status load(struct session *session, struct results *results, const char *path) {
    struct context *context = session->context;
    const char *page = session->arguments.options.output;
    if (page && same_file(path, page))
        return context_fail(context, MILU_INVALID,
                            "the page would replace %.200s; give -o another name", path);
    FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "re");
    if (!file)
        return context_fail(context, MILU_IO, "cannot read %.200s: %s", path, strerror(errno));
    json_t *object = NULL;
    milu_status status = parse(context, &object, file, path);
    if (file != stdin)
        fclose(file);
    if (status == MILU_OK)
        status = results_add(context, results, object, path);
    json_decref(object);
    return status;
}

static milu_status write_page(struct session *session, struct results *results) {
    const struct arguments *arguments = &session->arguments;
    const struct option_values *options = &arguments->options;
    for (int i = 0; i < arguments->operand_count; i++)
        TRY(load(session, results, arguments->operands[i]));
    file_ending_warn(session, OPTION_OUTPUT, options->output, "HTML");
    struct page page;
    TRY(page_init(session->context, &page,
                  (struct page_request){options->output, options->export, options->lang}));
    record_set_text(&session->record, "output", options->output);
    record_set_count(&session->record, "sweeps", results->count);
    milu_status status = results_write(session, &page, results);
    page_clear(&page);
    return status;
}

static milu_status run(struct session *session) {
    const struct option_values *options = &session->arguments.options;
    if (!options->output && !options->export)
        return context_fail(session->context, MILU_INVALID,
                            "report needs a file to write; add -o report.html");
    TRY(session_check_output(session));
    struct results *results;
    TRY(results_new(session->context, &results));
    milu_status status = write_page(session, results);
    results_free(results);
    return status;
}

static void summarize(const struct session *session) {
    sweep_outputs_summarize(session, session->arguments.options.output);
}

const struct command report_command = {
    .name = "report",
    .operands = "FILE.json...",
    .least_operands = 1,
    .most_operands = SWEEPS_MAX,
    .summary = "Turn sweep, bench or lab files into one HTML page with charts",
    .description =
        "Takes what milu sweep, bench and lab save with -o or print with --json, from any\n"
        "machines. Sweeps of one workload share their charts. The page needs no other\n"
        "file. Its charts are drawn by gnuplot; without that it still has its tables and\n"
        "findings.",
    .options = {OPTION_OUTPUT, OPTION_EXPORT, OPTION_TITLE, OPTION_AUTHOR, OPTION_LANG},
    .examples = {{"milu report laptop.json server.json -o report.html", "two machines"},
                 {"milu report sweep.json -o report.html --lang zh", "in Chinese"},
                 {"milu report lab.json --export figures", "charts and tables as files"}},
    .run = run,
    .summarize = summarize,
};
