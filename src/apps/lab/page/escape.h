/* Writes text so that each format shows it as it is, and takes none of it for markup. */
#ifndef MILU_APPS_LAB_PAGE_ESCAPE_H
#define MILU_APPS_LAB_PAGE_ESCAPE_H

#include <stdio.h>

void escape_html(FILE *stream, const char *text);

/* These two are for a table's cell, and turn a line break into a space. */
void escape_markdown(FILE *stream, const char *text);
void escape_latex(FILE *stream, const char *text);

/* One field, in quotes where it needs them. */
void escape_csv(FILE *stream, const char *text);

/* A command line as HTML that wraps only between its options. */
void escape_html_command(FILE *stream, const char *line);

#endif
