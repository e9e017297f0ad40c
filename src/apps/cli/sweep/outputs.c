#include "apps/cli/sweep/outputs.h"

#include <stdlib.h>

#include "apps/cli/file_ending.h"
#include "apps/cli/sweep/file.h"
#include "apps/cli/sweep/results.h"
#include "base/os/libc.h"

int sweep_outputs_on_stdout(const struct option_values *options) {
    return option_names_stdout(options->output) + option_names_stdout(options->csv) +
           option_names_stdout(options->report);
}

milu_status sweep_outputs_init(struct session *session, struct sweep_outputs *outputs) {
    struct context *context = session->context;
    const struct option_values *options = &session->arguments.options;
    *outputs = (struct sweep_outputs){0};
    if (sweep_outputs_on_stdout(options) + options->json > 1)
        return context_fail(context, MILU_INVALID,
                            "only one result can go to standard output; give the others files");
    file_ending_warn(session, OPTION_OUTPUT, options->output, "JSON");
    file_ending_warn(session, OPTION_CSV, options->csv, "CSV");
    file_ending_warn(session, OPTION_REPORT, options->report, "HTML");
    /* The page comes first, since it makes the folder in which the other files may lie. */
    bool wants_page = options->report || options->export;
    if (wants_page)
        TRY(page_init(context, &outputs->page,
                      (struct page_request){options->report, options->export, options->lang}));
    outputs->has_page = wants_page;
    if (options->output)
        TRY(output_init(context, &outputs->json, options->output, 0));
    outputs->has_json = options->output;
    if (options->csv)
        TRY(output_init(context, &outputs->csv, options->csv, 0));
    outputs->has_csv = options->csv;
    return MILU_OK;
}

static milu_status save_csv(struct session *session, struct output *output) {
    struct context *context = session->context;
    char *text = NULL;
    size_t bytes = 0;
    FILE *stream = open_memstream(&text, &bytes);
    if (stream)
        sweep_write_csv(stream, &session->record);
    milu_status status = stream && fclose(stream) == 0
                             ? output_write(context, output, text, bytes)
                             : context_fail(context, MILU_NO_MEMORY, "no memory for the results");
    free(text);
    return status == MILU_OK ? output_commit(context, output) : status;
}

milu_status sweep_outputs_write(struct session *session, struct sweep_outputs *outputs) {
    if (session->record.incomplete)
        return context_fail(session->context, MILU_NO_MEMORY, "no memory to hold the result");
    if (outputs->has_json)
        TRY(record_save(session->context, &outputs->json, &session->record));
    if (outputs->has_csv)
        TRY(save_csv(session, &outputs->csv));
    if (!outputs->has_page)
        return MILU_OK;
    struct results *results;
    milu_status status = results_new(session->context, &results);
    if (status == MILU_OK)
        status = results_add(session->context, results, session->record.object, "the result");
    if (status == MILU_OK)
        status = results_write(session, &outputs->page, results);
    results_free(results);
    return status;
}

void sweep_outputs_summarize(const struct session *session, const char *page) {
    const struct record *record = &session->record;
    const char *folder = session->arguments.options.export;
    if (page || folder)
        fprintf(stderr, "wrote %s%s%s%s\n", page ? page : "", page && folder ? " and " : "",
                folder ? folder : "",
                record_flag(record, "charts")
                    ? ""
                    : " without charts; install gnuplot to have them (" ADVICE_GNUPLOT ")");
}

void sweep_outputs_clear(struct sweep_outputs *outputs) {
    if (outputs->has_json)
        output_clear(&outputs->json);
    if (outputs->has_csv)
        output_clear(&outputs->csv);
    if (outputs->has_page)
        page_clear(&outputs->page);
}
