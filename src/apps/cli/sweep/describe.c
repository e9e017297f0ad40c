/* The sweep's strings: what was asked for, when, and on which machine. */
#include <ctype.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "apps/cli/machine_record.h"
#include "apps/cli/sweep/file.h"
#include "apps/cli/sweep/study.h"
#include "base/os/libc.h"
#include "base/utf8.h"

const char *study_text(struct study *study, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text;
    json_t *kept = NULL;
    if (vasprintf(&text, format, arguments) >= 0) {
        for (char *byte = text; *byte; byte++)
            if (iscntrl((unsigned char)*byte))
                *byte = ' ';
        utf8_mend(text);
        kept = json_string_nocheck(text);
        free(text);
    }
    va_end(arguments);
    if (json_array_append_new(study->texts, kept) == 0)
        return json_string_value(kept);
    study->short_of_memory = true;
    return "";
}

/* Open MPI puts a rule of hyphens above its messages, and breaks their lines in mid-sentence. */
const char *study_excerpt(struct study *study, const char *output) {
    enum { EXCERPT_BYTES = 240 };
    const char *start = output + strspn(output, " \r\n");
    if (strncmp(start, "----", 4) == 0)
        start += strspn(start, "-\n");
    const char *blank_line = strstr(start, "\n\n");
    size_t length = blank_line ? (size_t)(blank_line - start) : strlen(start);
    while (length > 0 && isspace((unsigned char)start[length - 1]))
        length--;
    if (length <= EXCERPT_BYTES)
        return study_text(study, "%.*s", (int)length, start);
    return study_text(study, "%.*s…", utf8_prefix(start, EXCERPT_BYTES), start);
}

static void write_quoted(FILE *stream, const char *word) {
    bool plain = *word;
    for (const char *byte = word; *byte; byte++)
        plain &= isalnum((unsigned char)*byte) || strchr("%+,-./:=@_", *byte);
    fputs(plain ? "" : "'", stream);
    for (; *word; word++)
        if (*word == '\'')
            fputs("'\\''", stream);
        else
            fputc(*word, stream);
    fputs(plain ? "" : "'", stream);
}

const char *study_quote(struct study *study, const char *const *words, int count) {
    char *line = NULL;
    size_t bytes;
    FILE *stream = open_memstream(&line, &bytes);
    for (int i = 0; stream && i < count; i++) {
        fputs(i ? " " : "", stream);
        write_quoted(stream, words[i]);
    }
    study->short_of_memory |= !stream || fclose(stream) != 0;
    const char *kept = study_text(study, "%s", line ? line : "");
    free(line);
    return kept;
}

void study_describe(struct study *study) {
    struct sweep *sweep = &study->sweep;
    const struct session *session = study->session;
    struct record about = record_new();
    machine_record_in(&about, session);
    sweep_read_machine(sweep, about.object);
    if (json_array_append_new(study->texts, about.object) != 0 || about.incomplete) {
        study->short_of_memory = true;
        sweep_read_machine(sweep, NULL);
    }
    sweep->version = MILU_VERSION;
    sweep->command_line = study_text(study, "%s %s", session->program->name,
                                     study_quote(study, session->words, session->word_count));
}
