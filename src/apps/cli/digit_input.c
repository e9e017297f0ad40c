#include "apps/cli/digit_input.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/os/path.h"

static const char *spool_folder(const struct option_values *options) {
    const char *scratch = options->compute.scratch.paths[0];
    bool usable = scratch && path_writable(path_format("%s/.", scratch).text) == 0;
    return usable ? scratch : path_of_temporary_folder();
}

void input_note(struct session *session, const char *text) {
    record_append(&session->record, "notes", json_string(text));
}

void input_record_layout(struct session *session, const struct reader *reader) {
    struct layout layout;
    layout_describe(&layout, reader);
    record_set_text(&session->record, "layout", layout.text);
    for (int i = 0; i < layout.note_count; i++)
        record_append(&session->record, layout.notes[i].is_warning ? "warnings" : "notes",
                      json_string(layout.notes[i].text));
}

static void print_list(const struct session *session, const char *key, const char *label) {
    size_t index;
    json_t *text;
    json_array_foreach(record_get(&session->record, key), index, text) {
        fprintf(stderr, "%s: %s: %s\n", session->program->name, label, json_string_value(text));
    }
}

void input_summarize(const struct session *session) {
    fprintf(stderr, "  read as %s\n", record_text(&session->record, "layout"));
    print_list(session, "notes", "note");
}

milu_status input_run(struct session *session, int first_operand, unsigned use, input_user *user,
                      void *self) {
    const struct arguments *arguments = &session->arguments;
    const struct option_values *options = &arguments->options;
    struct record *record = &session->record;
    struct constant_start expected;
    TRY(constant_start_compute(session->context, &expected, &arguments->constant));
    struct reader_request request = {.paths = arguments->operands + first_operand,
                                     .count = (size_t)(arguments->operand_count - first_operand),
                                     .expected = &expected,
                                     .spool = use & INPUT_TWICE ? spool_folder(options) : NULL,
                                     .partial = use & INPUT_PARTIAL};
    if (options->given[OPTION_FILE_BASE])
        request.base = options->file_hexadecimal ? 16 : 10;
    record_set_text(record, "constant", arguments->constant.name);
    struct reader reader;
    milu_status status = reader_open(session->context, &reader, &request);
    if (status == MILU_OK) {
        record_set_count(record, "base", reader.base);
        record_set_text(record, "format", reader.is_ycd ? "ycd" : "text");
        record_set(record, "notes", json_array());
        record_set(record, "warnings", json_array());
        reader.phase = "read";
        status = user(session, &reader, self);
        if (!record_get(record, "layout"))
            input_record_layout(session, &reader);
    }
    reader_close(&reader);
    progress_erase(&session->progress);
    if (status != MILU_OK && status != MILU_WRONG)
        return status;
    /* Warnings affect the result, so they are printed even under --quiet. Notes belong to the
     * summary, which a failed command does not print. */
    print_list(session, "warnings", "warning");
    if (status == MILU_WRONG && !options->quiet)
        print_list(session, "notes", "note");
    return status;
}
