/* One self-contained HTML page. Everything that is passed in is text, and is escaped here.
 *
 *     struct page page;
 *     TRY(page_init(context, &page, "out.html", LANGUAGE_ENGLISH, "Title"));
 *     page_paragraph(&page, "%d digits of %s", count, name);
 *     page_table(&page, "Digit|>Count");
 *     page_cell(&page, "%d", 7), page_cell(&page, "%d", 99800);
 *     page_chart(&page, &chart);
 *     milu_status status = page_commit(&page);
 *     page_clear(&page);
 *
 * The first failure is kept for page_commit, so a page is written straight through. A table, a list
 * or a row of charts ends where something else begins. */
#ifndef MILU_APPS_LAB_PAGE_H
#define MILU_APPS_LAB_PAGE_H

#include <stdio.h>

#include "apps/lab/chart.h"
#include "base/output.h"

#define PAGE_FORMAT __attribute__((format(printf, 2, 3)))

enum language { LANGUAGE_ENGLISH, LANGUAGE_CHINESE, LANGUAGES };

struct page {
    struct context *context;
    enum language language;
    struct output output;
    FILE *stream;
    char *html;
    size_t bytes;
    milu_status status;

    const char *closing;    /* the tags that end the open block */
    int columns, column;    /* of the open table */
    uint64_t right_aligned; /* a bit for each of its columns */
    int charts;
    bool lacks_gnuplot;
};

/* Opens `path` at once, so call it before any long work. The page must not move afterwards. Needs
 * page_clear only if it succeeds. */
milu_status page_init(struct context *context, struct page *page, const char *path,
                      enum language language, const char *title);

void page_heading(struct page *page, const char *format, ...) PAGE_FORMAT;
void page_subheading(struct page *page, const char *format, ...) PAGE_FORMAT;
void page_paragraph(struct page *page, const char *format, ...) PAGE_FORMAT;
void page_item(struct page *page, const char *format, ...) PAGE_FORMAT; /* of a list */
void page_code(struct page *page, const char *format, ...) PAGE_FORMAT;

/* A line of a list of names and values. */
void page_fact(struct page *page, const char *name, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Up to 64 headings with | between them. One that starts with > is over a column of numbers. */
void page_table(struct page *page, const char *headings);

/* Cells fill the table row by row. */
void page_cell(struct page *page, const char *format, ...) PAGE_FORMAT;

/* Without gnuplot, the first chart's place says what to install. */
void page_chart(struct page *page, const struct chart *chart);

/* Makes the file appear, or returns the first failure. */
milu_status page_commit(struct page *page);

void page_clear(struct page *page);

#endif
