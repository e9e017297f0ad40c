/* One self-contained HTML page, and on request its charts and tables as files of their own.
 * Everything that is passed in is text, and is escaped here.
 *
 *     struct page page;
 *     TRY(page_init(context, &page, (struct page_request){.path = "out.html"}));
 *     page_title(&page, "Title");
 *     page_paragraph(&page, "%d digits of %s", count, name);
 *     page_table(&page, "counts", "Digit|>Count");
 *     page_cell(&page, "%d", 7), page_number(&page, 99800, "99,800");
 *     page_chart(&page, &chart);
 *     milu_status status = page_commit(&page);
 *     page_clear(&page);
 *
 * The first failure is kept for page_commit, so a page is written straight through. A table, a list
 * or a row of charts ends where something else begins. */
#ifndef MILU_APPS_LAB_PAGE_PAGE_H
#define MILU_APPS_LAB_PAGE_PAGE_H

#include "apps/lab/page/export.h"
#include "base/output.h"

#define PAGE_FORMAT(at) PRINTF_LIKE(at, (at) + 1)

struct page_request {
    const char *path, *export_folder; /* either may be NULL */
    enum language language;
};

struct page {
    struct context *context;
    enum language language;
    bool has_output;
    struct output output;
    struct export export;
    FILE *stream;
    char *html;
    size_t bytes;
    milu_status status;        /* of the page */
    milu_status export_status; /* the page is still worth having after this has failed */
    char export_message[CONTEXT_MESSAGE_BYTES];

    const char *closing;    /* the tags that end the open block */
    struct table table;     /* the open table, or list of facts */
    const char *table_name; /* for the export */
    bool table_is_shown;
    struct names colours;
    int charts;
    bool lacks_gnuplot;
};

/* Opens the files at once, so call it before any long work. The page must not move afterwards.
 * Needs page_clear only if it succeeds. */
milu_status page_init(struct context *context, struct page *page, struct page_request request);

/* Comes first, and once. */
void page_title(struct page *page, const char *title);

void page_heading(struct page *page, const char *format, ...) PAGE_FORMAT(2);
void page_subheading(struct page *page, const char *format, ...) PAGE_FORMAT(2);
void page_paragraph(struct page *page, const char *format, ...) PAGE_FORMAT(2);
void page_item(struct page *page, const char *format, ...) PAGE_FORMAT(2); /* of a list */
void page_formula(struct page *page, const char *formula);
void page_command(struct page *page, const char *line);

/* Starts a list of names and values, which is exported as a table. page_fact adds a line. */
void page_facts(struct page *page, const char *name);
void page_fact(struct page *page, const char *name, const char *format, ...) PAGE_FORMAT(3);

/* Up to TABLE_COLUMNS_MAX headings with | between them. One that starts with > is over a column of
 * numbers. `name` is for the export, and must last until the table ends. */
void page_table(struct page *page, const char *name, const char *headings);

/* The same, for the numbers behind a chart, which are only exported. */
void page_data_table(struct page *page, const char *name, const char *headings);

/* Cells fill the table row by row. */
void page_cell(struct page *page, const char *format, ...) PAGE_FORMAT(2);
void page_cell_as(struct page *page, enum cell_kind kind, const char *format, ...) PAGE_FORMAT(3);
void page_number(struct page *page, double number, const char *text);
void page_seconds(struct page *page, double seconds, const char *text);

/* The colour of whatever is called `name`, which is the same in all of the page's charts. */
int page_colour(struct page *page, const char *name);

/* Without gnuplot, the first chart's place says what to install. */
void page_chart(struct page *page, const struct chart *chart);

/* Makes the file appear, or returns the first failure. */
milu_status page_commit(struct page *page);

void page_clear(struct page *page);

#endif
