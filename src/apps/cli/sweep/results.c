#include "apps/cli/sweep/results.h"

#include <stdlib.h>
#include <string.h>

#include "apps/cli/bench/references.h"
#include "apps/cli/lab/file.h"
#include "apps/cli/sweep/file.h"
#include "apps/lab/report/report.h"

milu_status results_new(struct context *context, struct results **results) {
    *results = calloc(1, sizeof **results);
    if (!*results)
        return context_fail(context, MILU_NO_MEMORY, "no memory for the report");
    (*results)->files = json_array();
    return MILU_OK;
}

static milu_status fail_too_many(struct context *context) {
    return context_fail(context, MILU_INVALID,
                        "the files hold more than %d sweeps; make several reports", SWEEPS_MAX);
}

static milu_status add_lab(struct context *context, struct results *results, json_t *object,
                           const char *name) {
    struct coursework *lab = &results->lab;
    milu_status status = lab_read(context, lab, object, name);
    if (status == MILU_OK && results->count + lab->count > SWEEPS_MAX)
        status = fail_too_many(context);
    if (status != MILU_OK)
        lab_clear_read(lab);
    for (size_t i = 0; i < lab->count; i++)
        results->sweeps[results->count++] = lab->sweeps[i];
    return status;
}

milu_status results_add(struct context *context, struct results *results, json_t *object,
                        const char *name) {
    if (json_array_append(results->files, object) != 0)
        return context_fail(context, MILU_NO_MEMORY, "no memory for %.200s", name);
    if (strcmp(record_text(&(struct record){.object = object}, "command"), "lab") == 0)
        return add_lab(context, results, object, name);
    if (results->count == SWEEPS_MAX)
        return fail_too_many(context);
    return sweep_read(context, &results->sweeps[results->count++], object, name);
}

static milu_status write_report(struct page *page, const struct option_values *options,
                                const struct results *results) {
    struct results *references;
    milu_status status = references_load(page->context, &references);
    if (status == MILU_OK)
        status = report_write(page, options->title, options->author, results->sweeps,
                              results->count, results_sweeps(references));
    results_free(references);
    return status;
}

milu_status results_write(struct session *session, struct page *page, struct results *results) {
    const struct option_values *options = &session->arguments.options;
    struct coursework *lab = &results->lab;
    lab->title = options->title ? options->title : lab->title;
    lab->author = options->author ? options->author : lab->author;
    milu_status status = lab->count == results->count ? coursework_write(page, lab)
                                                      : write_report(page, options, results);
    record_set_flag(&session->record, "charts", !page->lacks_gnuplot);
    return status;
}

void results_free(struct results *results) {
    if (!results)
        return;
    for (size_t i = 0; i < results->count; i++)
        free(results->sweeps[i].points);
    json_decref(results->files);
    free(results);
}
