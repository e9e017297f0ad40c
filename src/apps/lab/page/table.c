#include "apps/lab/page/table.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "apps/lab/page/escape.h"
#include "base/utf8.h"
#include "base/word.h"

/* A column of text that is wider than this many characters wraps. */
enum { PROSE_COLUMNS = 28 };

/* On a phone, a row folds into a grid of four columns, each of about ten characters. */
enum { GRID_COLUMNS = 4, GRID_CHARACTERS = 10 };

bool table_add(struct table *table, struct cell cell) {
    if (cell.text && table->count == table->capacity) {
        size_t capacity = 2 * table->capacity + 64;
        struct cell *cells = realloc(table->cells, capacity * sizeof *cells);
        if (!cells) {
            free(cell.text);
            return false;
        }
        table->cells = cells;
        table->capacity = capacity;
    }
    if (cell.text)
        table->cells[table->count++] = cell;
    return cell.text != NULL;
}

void table_clear(struct table *table) {
    for (size_t i = 0; i < table->count; i++)
        free(table->cells[i].text);
    free(table->cells);
    *table = (struct table){0};
}

static bool holds_numbers(const struct table *table, size_t column) {
    return table->cells[column].kind == CELL_NUMBER;
}

static size_t column_of(const struct table *table, size_t index) {
    return table->columns ? index % table->columns : 0;
}

static bool ends_row(const struct table *table, size_t index) {
    return column_of(table, index + 1) == 0;
}

/* The columns from that of cell `index` to the end of its row. */
static size_t rest_of_row(const struct table *table, size_t index) {
    return table->columns - column_of(table, index);
}

static size_t column_width(const struct table *table, size_t column) {
    size_t width = 0;
    for (size_t i = column; i < table->count; i += table->columns) {
        const struct cell *cell = &table->cells[i];
        if (cell->kind != CELL_REMARK)
            width = word_max(width, utf8_columns(cell->text, strlen(cell->text)));
    }
    return width;
}

static void write_html_cell(FILE *stream, const struct table *table, size_t index, bool prose) {
    const struct cell *cell = &table->cells[index];
    const char *tag = index < table->columns ? "th" : "td";
    const char *style = holds_numbers(table, column_of(table, index)) ? " class=\"number\""
                        : cell->kind == CELL_WARNING                  ? " class=\"warning\""
                        : cell->kind == CELL_COMMAND                  ? " class=\"prose command\""
                        : prose                                       ? " class=\"prose\""
                                                                      : "";
    if (cell->kind == CELL_REMARK)
        fprintf(stream, "<td class=\"prose remark\" colspan=\"%zu\">", rest_of_row(table, index));
    else
        fprintf(stream, "<%s%s>", tag, style);
    (cell->kind == CELL_COMMAND ? escape_html_command : escape_html)(stream, cell->text);
    fprintf(stream, "</%s>", tag);
}

void table_write_html(FILE *stream, const struct table *table) {
    size_t widths[TABLE_COLUMNS_MAX] = {0};
    fputs("<div class=\"table\" style=\"", stream);
    for (size_t column = 0; column < table->columns; column++) {
        widths[column] = column_width(table, column);
        fprintf(stream, "--w%zu:%zu;", column + 1,
                (size_t)word_min(ceil_div(widths[column], GRID_CHARACTERS), GRID_COLUMNS));
    }
    fputs("\"><table><thead>", stream);
    for (size_t i = 0; i < table->count; i++) {
        fputs(column_of(table, i) ? "" : "<tr>", stream);
        if (table->cells[i].kind != CELL_COVERED)
            write_html_cell(stream, table, i, widths[column_of(table, i)] > PROSE_COLUMNS);
        if (ends_row(table, i))
            fputs(i < table->columns ? "</tr></thead><tbody>\n" : "</tr>\n", stream);
    }
    fputs("</tbody></table></div>\n", stream);
}

/* For the formats that cannot join cells: a remark goes last in its row, clear of the numbers. */
static const struct cell *unjoined_cell(const struct table *table, size_t index) {
    static const struct cell blank = {.text = ""};
    const struct cell *cell = &table->cells[index];
    if (cell->kind != CELL_REMARK && cell->kind != CELL_COVERED)
        return cell;
    while (cell->kind == CELL_COVERED)
        cell--;
    return ends_row(table, index) ? cell : &blank;
}

void table_write_markdown(FILE *stream, const struct table *table) {
    for (size_t i = 0; i < table->count; i++) {
        fputs("| ", stream);
        escape_markdown(stream, unjoined_cell(table, i)->text);
        fputs(ends_row(table, i) ? " |\n" : " ", stream);
        for (size_t column = 0; i + 1 == table->columns && column <= i; column++)
            fprintf(stream, "|---%s%s", holds_numbers(table, column) ? ":" : "",
                    column == i ? "|\n" : "");
    }
}

/* Plain LaTeX, which needs no package. */
void table_write_latex(FILE *stream, const struct table *table) {
    size_t prose = 0;
    for (size_t column = 0; column < table->columns; column++)
        prose += column_width(table, column) > PROSE_COLUMNS;
    fputs("{\\footnotesize\\setlength{\\tabcolsep}{3pt}%\n\\begin{tabular}{", stream);
    for (size_t column = 0; column < table->columns; column++)
        if (column_width(table, column) > PROSE_COLUMNS)
            fprintf(stream, "p{%.2f\\linewidth}", 0.5 / (double)prose);
        else
            fputc(holds_numbers(table, column) ? 'r' : 'l', stream);
    fputs("}\n\\hline\n", stream);
    for (size_t i = 0; i < table->count; i++) {
        const struct cell *cell = &table->cells[i];
        fputs(column_of(table, i) && cell->kind != CELL_COVERED ? " & " : "", stream);
        if (cell->kind == CELL_REMARK)
            fprintf(stream, "\\multicolumn{%zu}{p{0.6\\linewidth}}{", rest_of_row(table, i));
        escape_latex(stream, cell->text);
        fputs(cell->kind == CELL_REMARK ? "}" : "", stream);
        if (ends_row(table, i))
            fputs(i < table->columns ? " \\\\\n\\hline\n" : " \\\\\n", stream);
    }
    fputs("\\hline\n\\end{tabular}}\n", stream);
}

static bool holds_seconds(const struct table *table, size_t column) {
    for (size_t i = column; i < table->count; i += table->columns)
        if (table->cells[i].kind == CELL_SECONDS)
            return true;
    return false;
}

void table_write_csv(FILE *stream, const struct table *table) {
    for (size_t i = 0; i < table->count; i++) {
        const struct cell *cell = unjoined_cell(table, i);
        if (i < table->columns || cell->kind < CELL_NUMBER)
            escape_csv(stream, cell->text);
        else if (isfinite(cell->number))
            fprintf(stream, "%.16g", cell->number);
        if (i < table->columns && holds_seconds(table, i))
            fputs(" (s)", stream);
        fputc(ends_row(table, i) ? '\n' : ',', stream);
    }
}
