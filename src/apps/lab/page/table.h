/* A table is kept whole until its last cell, and then written in any format. */
#ifndef MILU_APPS_LAB_PAGE_TABLE_H
#define MILU_APPS_LAB_PAGE_TABLE_H

#include <stdbool.h>
#include <stdio.h>

enum { TABLE_COLUMNS_MAX = 12 };

enum cell_kind {
    CELL_TEXT,
    CELL_WARNING, /* text that should catch the eye */
    CELL_COMMAND,
    CELL_REMARK, /* text across the rest of its row, whose other cells are CELL_COVERED */
    CELL_COVERED,
    CELL_NUMBER, /* CSV has `number` in place of the text, or nothing for NaN */
    CELL_SECONDS /* the same, and CSV names the unit in the heading */
};

struct cell {
    enum cell_kind kind;
    char *text;
    double number;
};

/* The first row of cells holds the headings. A heading is CELL_NUMBER over a column of numbers. */
struct table {
    size_t columns, count, capacity;
    struct cell *cells;
};

/* Takes over cell.text, which may be NULL. False if it is, or if memory ran out. */
bool table_add(struct table *table, struct cell cell);

/* Leaves an empty table. */
void table_clear(struct table *table);

void table_write_html(FILE *stream, const struct table *table);
void table_write_markdown(FILE *stream, const struct table *table);
void table_write_latex(FILE *stream, const struct table *table);
void table_write_csv(FILE *stream, const struct table *table);

#endif
