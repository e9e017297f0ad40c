/* The strings of a gnuplot script. Any of them may be a user's text, and all but a tick's name
 * NULL. */
#ifndef MILU_APPS_LAB_PAGE_CHART_TEXT_H
#define MILU_APPS_LAB_PAGE_CHART_TEXT_H

#include <stdbool.h>
#include <stdio.h>

#include "apps/lab/page/label.h"

/* The widest name in the key, and the widest line of a tick's name. */
enum { NAME_COLUMNS_MAX = 46, TICK_COLUMNS_MAX = 26 };

/* `is_format` is for a string in which gnuplot would expand %. */
void chart_quote(FILE *script, const char *text, bool is_format);

void chart_write_tick_name(FILE *script, const char *name);

size_t chart_columns(const char *text);

/* The text, shortened to so many columns. */
struct label chart_fitted(const char *text, size_t columns);

#endif
