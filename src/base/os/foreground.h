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

struct foreground_ending {
    int code;   /* as a shell has it: 128 + the signal, 127 if not found, 126 if it cannot run */
    int signal; /* that killed the program, or 0 */
};

/* `words` ends with NULL, and the first is looked up on PATH. Returns an errno if the program did
 * not start. */
int foreground_run(struct foreground_ending *ending, const char *const *words,
                   bool output_to_stderr);

/* Dies of the signal that killed the program. A shell's loop stops on Ctrl-C only if it sees that.
 */
void foreground_end_by(int number);

#endif
