#include "apps/lab/report/report.h"
#include "base/os/file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "apps/cli/commands.h"
#include "apps/cli/session.h"
#include "apps/cli/sweep/file.h"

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

static milu_status load(struct session *session, struct sweep *sweep, json_t **object,
                        const char *path) {
    struct context *context = session->context;
    if (same_file(path, session->arguments.options.output))
        return context_fail(context, MILU_INVALID,
                            "the page would replace %.200s; give -o another name", path);
    FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "r");
    if (!file)
        return context_fail(context, MILU_IO, "cannot read %.200s: %s", path, strerror(errno));
    milu_status status = parse(context, object, file, path);
    if (file != stdin)
        fclose(file);
    return status == MILU_OK ? sweep_read(context, sweep, *object, path) : status;
}

static milu_status write_page(struct session *session, const struct sweep *sweeps, size_t count) {
    const struct option_values *options = &session->arguments.options;
    struct page page;
    TRY(report_init(session->context, &page, options->output, options->lang));
    milu_status status = report_write(&page, sweeps, count);
    record_set_text(&session->record, "output", options->output);
    record_set_count(&session->record, "sweeps", count);
    record_set_flag(&session->record, "charts", !page.lacks_gnuplot);
    page_clear(&page);
    return status;
}

static milu_status run(struct session *session) {
    const struct arguments *arguments = &session->arguments;
    if (!arguments->options.output)
        return context_fail(session->context, MILU_INVALID,
                            "report needs a file to write; add -o report.html");
    TRY(session_check_output(session));
    struct sweep sweeps[REPORT_SWEEPS_MAX] = {0};
    json_t *objects[REPORT_SWEEPS_MAX] = {0};
    size_t count = (size_t)arguments->operand_count;
    milu_status status = MILU_OK;
    for (size_t i = 0; i < count && status == MILU_OK; i++)
        status = load(session, &sweeps[i], &objects[i], arguments->operands[i]);
    if (status == MILU_OK)
        status = write_page(session, sweeps, count);
    for (size_t i = 0; i < count; i++) {
        free(sweeps[i].points);
        json_decref(objects[i]);
    }
    return status;
}

static void summarize(const struct session *session) {
    const struct record *record = &session->record;
    fprintf(stderr, "wrote %s%s\n", record_text(record, "output"),
            record_flag(record, "charts") ? "" : " without charts; install gnuplot to have them");
}

const struct command report_command = {
    .name = "report",
    .operands = "SWEEP.json...",
    .least_operands = 1,
    .most_operands = REPORT_SWEEPS_MAX,
    .summary = "Turn sweep files into one HTML page with charts",
    .description =
        "Takes what milu sweep saves with -o or prints with --json, from any machines.\n"
        "The page needs no other file. Its charts are drawn by gnuplot; without that it\n"
        "still has its tables and findings.",
    .options = {OPTION_OUTPUT, OPTION_LANG},
    .examples = {{"milu report laptop.json server.json -o report.html", "two machines"},
                 {"milu report sweep.json -o report.html --lang zh", "in Chinese"}},
    .run = run,
    .summarize = summarize,
};
