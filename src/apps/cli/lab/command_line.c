#include "apps/cli/lab/command_line.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/os/libc.h"

/* Writes the count if *text starts with its placeholder, and moves past that. */
static bool replace(FILE *stream, const char **text, const char *placeholder, uint64_t count) {
    if (strncmp(*text, placeholder, strlen(placeholder)) != 0)
        return false;
    fprintf(stream, "%" PRIu64, count);
    *text += strlen(placeholder);
    return true;
}

/* Writes one word and a zero after it. Returns the quote that is still open, or 0. */
static char copy_word(FILE *stream, const char **text, uint64_t terms, uint64_t workers) {
    char quote = 0;
    while (**text && (quote || !isspace((unsigned char)**text))) {
        if (replace(stream, text, COMMAND_TERMS, terms) ||
            replace(stream, text, COMMAND_WORKERS, workers))
            continue;
        char byte = *(*text)++;
        if (quote ? byte == quote : byte == '\'' || byte == '"')
            quote = quote ? 0 : byte;
        else
            fputc(byte, stream);
    }
    fputc(0, stream);
    return quote;
}

milu_status command_line_split(struct context *context, struct command_line *line, const char *text,
                               uint64_t terms, uint64_t workers) {
    *line = (struct command_line){0};
    size_t bytes;
    char quote = 0;
    FILE *stream = open_memstream(&line->bytes, &bytes);
    for (const char *next = text; stream && *next;) {
        if (isspace((unsigned char)*next)) {
            next++;
            continue;
        }
        quote = copy_word(stream, &next, terms, workers);
        line->count++;
    }
    if (stream && fclose(stream) == 0)
        line->words = calloc(line->count + 1, sizeof *line->words);
    if (!line->words)
        return context_fail(context, MILU_NO_MEMORY, "no memory for a command");
    if (quote)
        return context_fail(context, MILU_INVALID, "--program: a %c is not closed in '%.200s'",
                            quote, text);
    const char *word = line->bytes;
    for (size_t i = 0; i < line->count; i++, word += strlen(word) + 1)
        line->words[i] = word;
    return MILU_OK;
}

void command_line_clear(struct command_line *line) {
    free(line->words);
    free(line->bytes);
}
