#include "apps/lab/page/page.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "apps/lab/page/escape.h"
#include "apps/lab/page/style.h"
#include "base/os/libc.h"
#include "base/utf8.h"

static void fail_no_memory(struct page *page) {
    if (page->status == MILU_OK)
        page->status = context_fail(page->context, MILU_NO_MEMORY, "no memory for the page");
}

static void note_export(struct page *page, milu_status status) {
    page->export_status = status;
    memcpy(page->export_message, page->context->message, sizeof page->export_message);
}

/* Well-formed text for the caller to free, or NULL if memory ran out. */
PRINTF_LIKE(1, 0) static char *text_of(const char *format, va_list arguments) {
    char *text;
    if (vasprintf(&text, format, arguments) < 0)
        return NULL;
    utf8_mend(text);
    return text;
}

/* Declares `text`, from the function's `format` and the arguments after it. */
#define FORMAT_TEXT()                                                                              \
    va_list arguments;                                                                             \
    va_start(arguments, format);                                                                   \
    char *text = text_of(format, arguments);                                                       \
    va_end(arguments)

PAGE_FORMAT(1) static char *format_text(const char *format, ...) {
    FORMAT_TEXT();
    return text;
}

/* `opening` is a tag's name and any attributes. Frees the text. */
static void element(struct page *page, const char *opening, char *text) {
    if (!text) {
        fail_no_memory(page);
        return;
    }
    fprintf(page->stream, "<%s>", opening);
    (strcmp(opening, "pre") == 0 ? escape_html_command : escape_html)(page->stream, text);
    fprintf(page->stream, "</%.*s>", (int)strcspn(opening, " "), opening);
    free(text);
}

static void end_table(struct page *page) {
    if (page->table.count && page->status == MILU_OK) {
        if (page->table_is_shown)
            table_write_html(page->stream, &page->table);
        if (page->export_status == MILU_OK)
            note_export(page, export_table(&page->export, &page->table, page->table_name));
    }
    table_clear(&page->table);
}

/* Opens a list or a row of charts, unless one with that closing tag is already open. */
static void enter(struct page *page, const char *opening, const char *closing) {
    end_table(page);
    if (strcmp(page->closing, closing) != 0)
        fprintf(page->stream, "%s\n%s", page->closing, opening);
    page->closing = closing;
    fputc('\n', page->stream);
}

static void block(struct page *page, const char *opening, char *text) {
    enter(page, "", "");
    element(page, opening, text);
}

milu_status page_init(struct context *context, struct page *page, struct page_request request) {
    *page = (struct page){.context = context, .language = request.language, .closing = ""};
    page->stream = open_memstream(&page->html, &page->bytes);
    if (!page->stream)
        return context_fail(context, MILU_NO_MEMORY, "no memory for the page");
    /* The folder comes first, since the page may be meant to lie in it. */
    milu_status status = export_init(context, &page->export, request.export_folder);
    if (status == MILU_OK && request.path)
        status = output_init(context, &page->output, request.path, 0);
    page->has_output = status == MILU_OK && request.path;
    if (status != MILU_OK)
        page_clear(page);
    return status;
}

void page_title(struct page *page, const char *title) {
    fprintf(page->stream,
            "<!DOCTYPE html>\n<html lang=\"%s\">\n<head>\n<meta charset=\"utf-8\">\n"
            "<meta name=\"viewport\" content=\"width=device-width,initial-scale=1\">\n",
            SAY("en", "zh-Hans"));
    element(page, "title", format_text("%s", title));
    fprintf(page->stream, "\n<style>\n%s</style>\n</head>\n<body>\n", page_style);
    element(page, "h1", format_text("%s", title));
}

void page_heading(struct page *page, const char *format, ...) {
    FORMAT_TEXT();
    block(page, "h2", text);
}

void page_subheading(struct page *page, const char *format, ...) {
    FORMAT_TEXT();
    block(page, "h3", text);
}

void page_paragraph(struct page *page, const char *format, ...) {
    FORMAT_TEXT();
    block(page, "p", text);
}

void page_item(struct page *page, const char *format, ...) {
    FORMAT_TEXT();
    enter(page, "<ul>", "</ul>");
    element(page, "li", text);
}

void page_formula(struct page *page, const char *formula) {
    block(page, "p class=\"formula\"", format_text("%s", formula));
}

void page_command(struct page *page, const char *line) {
    block(page, "pre", format_text("%s", line));
}

static void add_cell(struct page *page, struct cell cell) {
    if (!table_add(&page->table, cell))
        fail_no_memory(page);
}

static void add_headings(struct page *page, const char *name, const char *headings) {
    page->table_name = name;
    page->table_is_shown = false;
    for (const char *heading = headings; heading; page->table.columns++) {
        bool numbers = *heading == '>';
        int length = (int)strcspn(heading, "|");
        add_cell(page,
                 (struct cell){.kind = numbers ? CELL_NUMBER : CELL_TEXT,
                               .text = format_text("%.*s", length - numbers, heading + numbers)});
        heading = heading[length] ? heading + length + 1 : NULL;
    }
}

void page_facts(struct page *page, const char *name) {
    enter(page, "", "");
    enter(page, "<dl>", "</dl>");
    add_headings(page, name, SAY("Item|Value", "项目|内容"));
}

void page_fact(struct page *page, const char *name, const char *format, ...) {
    FORMAT_TEXT();
    page_cell(page, "%s", name);
    page_cell(page, "%s", text ? text : "");
    element(page, "dt", format_text("%s", name));
    element(page, "dd", text);
    fputc('\n', page->stream);
}

void page_data_table(struct page *page, const char *name, const char *headings) {
    enter(page, "", "");
    add_headings(page, name, headings);
}

void page_table(struct page *page, const char *name, const char *headings) {
    page_data_table(page, name, headings);
    page->table_is_shown = true;
}

void page_cell(struct page *page, const char *format, ...) {
    FORMAT_TEXT();
    add_cell(page, (struct cell){.text = text});
}

void page_cell_as(struct page *page, enum cell_kind kind, const char *format, ...) {
    FORMAT_TEXT();
    add_cell(page, (struct cell){.kind = kind, .text = text});
    while (kind == CELL_REMARK && page->status == MILU_OK &&
           page->table.count % page->table.columns)
        add_cell(page, (struct cell){.kind = CELL_COVERED, .text = strdup("")});
}

void page_number(struct page *page, double number, const char *text) {
    add_cell(page, (struct cell){CELL_NUMBER, strdup(text), number});
}

void page_seconds(struct page *page, double seconds, const char *text) {
    add_cell(page, (struct cell){CELL_SECONDS, strdup(text), seconds});
}

int page_colour(struct page *page, const char *name) {
    const struct name *entry = names_use(&page->colours, name);
    if (!entry)
        fail_no_memory(page);
    return entry ? 1 + (int)(entry - page->colours.entries) : 0;
}

static void write_figure(struct page *page, const struct chart *chart, const struct picture *svg) {
    enter(page, "<div class=\"charts\">", "</div>");
    fprintf(page->stream, "<figure role=\"img\"%s aria-label=\"",
            chart->same_scale ? " class=\"map\"" : "");
    escape_html(page->stream, chart->title);
    fprintf(page->stream, "\">\n%s</figure>", strstr(svg->data, "<svg"));
}

void page_chart(struct page *page, const struct chart *chart) {
    if (page->status != MILU_OK || page->lacks_gnuplot)
        return;
    struct picture svg;
    milu_status status = chart_draw(page->context, &svg, chart, PICTURE_SVG, ++page->charts);
    page->lacks_gnuplot = status == MILU_DEVICE;
    if (status == MILU_IO && page->export.folder && page->export_status == MILU_OK)
        note_export(page, status);
    if (status == MILU_DEVICE || status == MILU_IO) { /* the tables are still worth having */
        const char *advice = SAY("The charts need gnuplot. Install it (" ADVICE_GNUPLOT
                                 ") and make this page again.",
                                 "绘制图表需要 gnuplot。请先安装（" ADVICE_GNUPLOT_CHINESE "），"
                                 "再重新生成本页。");
        block(page, "p class=\"notice\"",
              format_text("%s", page->lacks_gnuplot ? advice : page->context->message));
        return;
    }
    page->status = status;
    if (svg.data)
        write_figure(page, chart, &svg);
    if (svg.data && page->export_status == MILU_OK)
        note_export(page, export_chart(&page->export, chart, &svg));
    free(svg.data);
}

milu_status page_commit(struct page *page) {
    enter(page, "", "");
    fputs("</body>\n</html>\n", page->stream);
    if (fflush(page->stream) != 0 || ferror(page->stream))
        fail_no_memory(page);
    TRY(page->status);
    if (page->has_output) {
        TRY(output_write(page->context, &page->output, page->html, page->bytes));
        TRY(output_commit(page->context, &page->output));
    }
    if (page->export_status != MILU_OK)
        return context_fail(page->context, page->export_status, "%s", page->export_message);
    return MILU_OK;
}

void page_clear(struct page *page) {
    fclose(page->stream);
    free(page->html);
    table_clear(&page->table);
    names_clear(&page->colours);
    if (page->has_output)
        output_clear(&page->output);
    export_clear(&page->export);
}
