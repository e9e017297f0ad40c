/* Text that may be cut short, or that comes from outside and may not be UTF-8. */
#ifndef MILU_BASE_UTF8_H
#define MILU_BASE_UTF8_H

#include <stddef.h>

/* The length of the longest start of `text` that has at most `most` bytes and ends between two
 * characters. It is an int, for "%.*s". */
int utf8_prefix(const char *text, size_t most);

/* Puts "?" in place of each byte that is not part of a well-formed character. */
void utf8_mend(char *text);

/* The width in a fixed font, where Chinese characters take two columns. */
size_t utf8_columns(const char *text, size_t length);

#endif
