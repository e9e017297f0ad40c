/* Runs another program in this one's stead, as time(1) does: on the same streams and terminal, with
 * the signal dispositions that this one started with, and with its signals passed on. */
#ifndef MILU_BASE_OS_FOREGROUND_H
#define MILU_BASE_OS_FOREGROUND_H

#include <stdbool.h>

/* Sets a variable for the program, or with NULL removes it. Returns an errno. */
int foreground_set(const char *name, const char *value);

/* Puts a library first among those that it and its descendants preload. Returns an errno, which is
 * EINVAL if the loader cannot take that path. */
int foreground_preload(const char *path);

/* `words` ends with NULL, and the first is looked up on PATH. Sets *code as a shell does: 128 + the
 * signal that ended the program, 127 if it was not found, and 126 if it could not be run. Returns
 * an errno in those last two cases. */
int foreground_run(int *code, const char *const *words, bool output_to_stderr);

#endif
