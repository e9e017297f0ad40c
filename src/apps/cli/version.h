/* What --version says: the version, and which back ends this build has. No driver is asked. */
#ifndef MILU_APPS_CLI_VERSION_H
#define MILU_APPS_CLI_VERSION_H

#include "apps/cli/record.h"

/* Turns 12090, as CUDA counts its versions, into "12.9". */
json_t *version_of_cuda(int version);

/* Sets `build`. */
void version_record(struct record *record);

void version_print(const struct record *record, const char *program);

#endif
