#include "apps/lab/page/escape.h"

#include <stdbool.h>
#include <string.h>

static void put_visible(FILE *stream, char byte) {
    fputc((unsigned char)byte < ' ' || byte == 0x7f ? ' ' : byte, stream);
}

static void put_html(FILE *stream, char byte) {
    if (strchr("<>&\"", byte))
        fprintf(stream, "&#%d;", byte);
    else
        put_visible(stream, byte);
}

void escape_html(FILE *stream, const char *text) {
    for (; *text; text++)
        put_html(stream, *text);
}

/* An option with the word after it, unless that is an option too. A short quotation stays whole. */
static size_t option_length(const char *option) {
    enum { PHONE_COLUMNS = 36 };
    const char *end = option + strcspn(option, " ");
    if (!*end || end[1] == '-')
        return (size_t)(end - option);
    const char *closing = end[1] == '\'' ? strchr(end + 2, '\'') : NULL;
    end = closing && closing - option < PHONE_COLUMNS ? closing : end + 1;
    return (size_t)(end - option) + strcspn(end, " ");
}

/* A browser may break a line after any hyphen, so each word or option is a box of its own. */
void escape_html_command(FILE *stream, const char *line) {
    while (*line) {
        size_t length = *line == '-' ? option_length(line) : strcspn(line, " ");
        fputs("<span>", stream);
        for (; length > 0; length--)
            put_html(stream, *line++);
        fputs("</span>", stream);
        if (*line)
            fputc(*line++, stream);
    }
}

/* Not every reader of Markdown takes a backslash before < or &, and all take entities. */
void escape_markdown(FILE *stream, const char *text) {
    for (; *text; text++) {
        if (strchr("<>&", *text)) {
            put_html(stream, *text);
            continue;
        }
        if (strchr("\\`*_[]|~$@", *text) || (text[0] == ':' && text[1] != ' '))
            fputc('\\', stream);
        put_visible(stream, *text);
    }
}

static const struct {
    const char *text, *latex;
} latex_spellings[] = {
    {"\\", "\\textbackslash{}"},
    {"^", "\\textasciicircum{}"},
    {"~", "\\textasciitilde{}"},
    {"<", "\\textless{}"},
    {">", "\\textgreater{}"},
    {"|", "\\textbar{}"},
    {"`", "\\textasciigrave{}"},
    {"'", "\\textquotesingle{}"},
    {"\"", "\\texttt{\\symbol{34}}"},
    {"[", "{[}"},
    {"*", "{*}"},    /* after \\ these two would be its arguments */
    {"π", "$\\pi$"}, /* pdfLaTeX stops at these, which programs like to print */
    {"≈", "$\\approx$"},
    {"√", "$\\surd$"},
    {"Δ", "$\\Delta$"},
    {"ε", "$\\varepsilon$"},
    {"μ", "$\\mu$"},
    {"σ", "$\\sigma$"},
    {"≤", "$\\le$"},
    {"≥", "$\\ge$"},
    {"−", "$-$"},
};

void escape_latex(FILE *stream, const char *text) {
    const size_t spellings = sizeof latex_spellings / sizeof *latex_spellings;
    while (*text) {
        size_t i = 0;
        while (i < spellings &&
               strncmp(text, latex_spellings[i].text, strlen(latex_spellings[i].text)) != 0)
            i++;
        if (i < spellings) {
            fputs(latex_spellings[i].latex, stream);
            text += strlen(latex_spellings[i].text);
            continue;
        }
        if (strchr("#$%&_{}", *text))
            fputc('\\', stream);
        put_visible(stream, *text);
        if (text[0] == text[1] && strchr("-,", *text)) /* or the two would make one sign */
            fputs("{}", stream);
        text++;
    }
}

/* A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first. */
void escape_csv(FILE *stream, const char *text) {
    char first = text[strspn(text, " \t\r\n")];
    bool formula = first && strchr("=+-@", first), quoted = formula || strpbrk(text, ",;\"\t\r\n");
    fputs(formula ? "\"'" : quoted ? "\"" : "", stream);
    for (; *text; text++) {
        if (*text == '"')
            fputc('"', stream);
        fputc(*text, stream);
    }
    fputs(quoted ? "\"" : "", stream);
}
