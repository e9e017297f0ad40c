#include "apps/lab/page/chart_text.h"

#include <string.h>

#include "base/utf8.h"

/* Between single quotes gnuplot expands nothing. It does read a tick's name as a format, and its
 * SVG driver passes "&#" through, which a word joiner prevents. */
void chart_quote(FILE *script, const char *text, bool is_format) {
    fputs(" '", script);
    for (const char *byte = text ? text : ""; *byte; byte++) {
        if (*byte == '\'' || (is_format && *byte == '%'))
            fputc(*byte, script);
        fputc((unsigned char)*byte < ' ' ? ' ' : *byte, script);
        if (byte[0] == '&' && byte[1] == '#')
            fputs("\u2060", script);
    }
    fputs("' ", script);
}

size_t chart_columns(const char *text) {
    return text ? utf8_columns(text, strlen(text)) : 0;
}

/* A name that is too wide loses its middle, since either end may tell it from the others. */
struct label chart_fitted(const char *text, size_t columns) {
    struct label whole = label_of("%s", text ? text : "");
    utf8_mend(whole.text);
    if (chart_columns(whole.text) <= columns)
        return whole;
    size_t head = strlen(whole.text), tail = 0;
    while (utf8_columns(whole.text, head) > columns / 2)
        head = (size_t)utf8_prefix(whole.text, head - 1);
    while (chart_columns(whole.text + tail) >= columns / 2 ||
           (size_t)utf8_prefix(whole.text, tail) < tail)
        tail++;
    return label_of("%.*s…%s", (int)head, whole.text, whole.text + tail);
}

/* A wide name goes on two lines, which part at a comma if it has one early enough. */
void chart_write_tick_name(FILE *script, const char *name) {
    size_t first = 0;
    for (size_t i = 0; chart_columns(name) > TICK_COLUMNS_MAX && name[i]; i++) {
        size_t comma = name[i] == ',' && name[i + 1] == ' ' ? 1
                       : strncmp(name + i, "，", 3)         ? 0
                                                            : 3;
        if (comma && utf8_columns(name, i + comma) <= TICK_COLUMNS_MAX)
            first = i + comma;
    }
    if (first) {
        chart_quote(script,
                    chart_fitted(label_of("%.*s", (int)first, name).text, TICK_COLUMNS_MAX).text,
                    true);
        fputs(". \"\\n\" .", script);
    }
    chart_quote(script, chart_fitted(name + first + (name[first] == ' '), TICK_COLUMNS_MAX).text,
                true);
}
