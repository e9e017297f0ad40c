#include "apps/lab/page.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "apps/lab/page_style.h"
#include "base/os/libc.h"

static const char table_closing[] = "</tbody></table></div>\n";

static void fail_no_memory(struct page *page) {
    if (page->status == MILU_OK)
        page->status = context_fail(page->context, MILU_NO_MEMORY, "no memory for the page");
}

static void escape(struct page *page, const char *text, size_t length) {
    for (size_t i = 0; i < length; i++) {
        unsigned char byte = (unsigned char)text[i];
        if (strchr("<>&\"", byte))
            fprintf(page->stream, "&#%d;", byte);
        else
            fputc(byte < ' ' && byte != '\n' ? ' ' : byte, page->stream);
    }
}

/* `opening` is a tag's name and any attributes. */
static void element(struct page *page, const char *opening, const char *text, size_t length) {
    fprintf(page->stream, "<%s>", opening);
    escape(page, text, length);
    fprintf(page->stream, "</%.*s>", (int)strcspn(opening, " "), opening);
}

__attribute__((format(printf, 3, 0))) static void formatted(struct page *page, const char *opening,
                                                            const char *format, va_list arguments) {
    char *text;
    int length = vasprintf(&text, format, arguments);
    if (length < 0) {
        fail_no_memory(page);
        return;
    }
    element(page, opening, text, (size_t)length);
    free(text);
}

#define FORMATTED(opening)                                                                         \
    do {                                                                                           \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        formatted(page, opening, format, arguments);                                               \
        va_end(arguments);                                                                         \
    } while (0)

/* Opens a list, a table or a row of charts, unless one with that closing tag is already open. */
static void enter(struct page *page, const char *opening, const char *closing) {
    if (strcmp(page->closing, closing) != 0)
        fprintf(page->stream, "%s\n%s", page->closing, opening);
    page->closing = closing;
    fputc('\n', page->stream);
}

milu_status page_init(struct context *context, struct page *page, const char *path,
                      enum language language, const char *title) {
    *page = (struct page){.context = context, .language = language, .closing = ""};
    TRY(output_init(context, &page->output, path, 0));
    page->stream = open_memstream(&page->html, &page->bytes);
    if (!page->stream) {
        output_clear(&page->output);
        fail_no_memory(page);
        return page->status;
    }
    fprintf(page->stream,
            "<!DOCTYPE html>\n<html lang=\"%s\">\n<head>\n<meta charset=\"utf-8\">\n"
            "<meta name=\"viewport\" content=\"width=device-width,initial-scale=1\">\n",
            language == LANGUAGE_CHINESE ? "zh-Hans" : "en");
    element(page, "title", title, strlen(title));
    fprintf(page->stream, "\n<style>\n%s</style>\n</head>\n<body>\n", page_style);
    element(page, "h1", title, strlen(title));
    return MILU_OK;
}

void page_heading(struct page *page, const char *format, ...) {
    enter(page, "", "");
    FORMATTED("h2");
}

void page_subheading(struct page *page, const char *format, ...) {
    enter(page, "", "");
    FORMATTED("h3");
}

void page_paragraph(struct page *page, const char *format, ...) {
    enter(page, "", "");
    FORMATTED("p");
}

void page_item(struct page *page, const char *format, ...) {
    enter(page, "<ul>", "</ul>");
    FORMATTED("li");
}

void page_code(struct page *page, const char *format, ...) {
    enter(page, "", "");
    FORMATTED("pre");
}

void page_fact(struct page *page, const char *name, const char *format, ...) {
    enter(page, "<dl>", "</dl>");
    element(page, "dt", name, strlen(name));
    FORMATTED("dd");
}

void page_table(struct page *page, const char *headings) {
    enter(page, "", "");
    enter(page, "<div class=\"table\" tabindex=\"0\"><table><thead><tr>", table_closing);
    page->columns = page->column = 0;
    page->right_aligned = 0;
    for (const char *heading = headings; heading; page->columns++) {
        bool right = *heading == '>';
        size_t length = strcspn(heading, "|");
        page->right_aligned |= (uint64_t)right << page->columns;
        element(page, right ? "th class=\"number\"" : "th", heading + right, length - right);
        heading = heading[length] ? heading + length + 1 : NULL;
    }
    fputs("</tr></thead><tbody>\n", page->stream);
}

void page_cell(struct page *page, const char *format, ...) {
    if (page->column == 0)
        fputs("<tr>", page->stream);
    FORMATTED(page->right_aligned >> page->column & 1 ? "td class=\"number\"" : "td");
    if (++page->column == page->columns) {
        fputs("</tr>\n", page->stream);
        page->column = 0;
    }
}

void page_chart(struct page *page, const struct chart *chart) {
    static const char *const advice[LANGUAGES] = {
        "The charts need gnuplot. Install it (on Debian or Ubuntu, the package gnuplot-nox) and "
        "make this page again.",
        "绘制图表需要 gnuplot。请先安装（Debian 或 Ubuntu 上的软件包为 gnuplot-nox），"
        "再重新生成本页。"};
    if (page->status != MILU_OK || page->lacks_gnuplot)
        return;
    char *svg;
    milu_status status = chart_draw(page->context, &svg, chart, ++page->charts);
    page->lacks_gnuplot = status == MILU_DEVICE;
    if (status == MILU_DEVICE || status == MILU_IO) { /* the tables are still worth having */
        const char *text = page->lacks_gnuplot ? advice[page->language] : page->context->message;
        enter(page, "", "");
        element(page, "p class=\"notice\"", text, strlen(text));
        return;
    }
    page->status = status;
    if (!svg)
        return;
    enter(page, "<div class=\"charts\">", "</div>");
    fputs("<figure role=\"img\" aria-label=\"", page->stream);
    if (chart->title)
        escape(page, chart->title, strlen(chart->title));
    fprintf(page->stream, "\">\n%s</figure>", svg);
    free(svg);
}

milu_status page_commit(struct page *page) {
    enter(page, "", "");
    fputs("</body>\n</html>\n", page->stream);
    if (fflush(page->stream) != 0 || ferror(page->stream))
        fail_no_memory(page);
    TRY(page->status);
    TRY(output_write(page->context, &page->output, page->html, page->bytes));
    return output_commit(page->context, &page->output);
}

void page_clear(struct page *page) {
    fclose(page->stream);
    free(page->html);
    output_clear(&page->output);
}
