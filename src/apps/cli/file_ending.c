#include "apps/cli/file_ending.h"

#include <stdio.h>
#include <string.h>

#include "base/os/libc.h"

/* The advice is for a command that takes `option`. OPTION_END stands for any command. */
static const struct format {
    const char *name; /* NULL if milu's options write no such file */
    const char *endings[12];
    int option;
    const char *advice;
} formats[] = {
    {"HTML", {".html", ".htm"}, OPTION_REPORT, "--report writes the page"},
    {"JSON", {".json"}, OPTION_CSV, "-o saves the JSON"},
    {"CSV", {".csv"}, OPTION_CSV, "--csv writes the table"},
    {NULL, {".pdf"}, OPTION_END, "for a PDF, print the HTML page from a browser"},
    {NULL, {".xls", ".xlsx", ".ods", ".tsv"}, OPTION_CSV, "a spreadsheet opens the file of --csv"},
    {NULL, {".png", ".svg", ".md", ".tex"}, OPTION_EXPORT, "--export DIR writes such files"},
    {NULL, {".gz", ".bz2", ".xz", ".zst", ".zip"}, OPTION_END, "compress it afterwards"},
    {NULL,
     {".doc", ".docx", ".odt", ".ppt", ".pptx", ".jpg", ".jpeg", ".xml", ".yaml", ".yml"},
     OPTION_END,
     NULL},
};

static const char *advice_for(const struct format *format, const struct command *command) {
    const int *id = command->options;
    while (*id && *id != format->option)
        id++;
    return *id == format->option && format->advice ? format->advice : "choose another name";
}

bool file_ending_is(const char *path, const char *ending) {
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, ending) == 0;
}

void file_ending_warn(struct session *session, int option, const char *path, const char *written) {
    for (size_t i = 0; path && i < sizeof formats / sizeof *formats; i++) {
        const struct format *format = &formats[i];
        for (const char *const *ending = format->endings; *ending; ending++) {
            if (!file_ending_is(path, *ending) || (format->name && !strcmp(format->name, written)))
                continue;
            char text[200];
            snprintf(text, sizeof text, "%s writes %s, although the name ends in %s; %s",
                     option_row(option)->name, written, *ending,
                     advice_for(format, session->arguments.command));
            session_warn(session, text);
        }
    }
}
