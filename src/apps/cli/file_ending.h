/* A file's name never chooses its format, so a name such as report.pdf would mislead. */
#ifndef MILU_APPS_CLI_FILE_ENDING_H
#define MILU_APPS_CLI_FILE_ENDING_H

#include "apps/cli/session.h"

/* Whether a name has an ending such as ".ycd", in either case. */
bool file_ending_is(const char *path, const char *ending);

/* Warns if `path`, the value of that option or NULL, has the ending of a well-known format other
 * than the one written, which is "HTML", "JSON" or "CSV". */
void file_ending_warn(struct session *session, int option, const char *path, const char *written);

#endif
