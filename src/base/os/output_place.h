/* Where an output goes, and whether it fits there. For output.c alone. */
#ifndef MILU_BASE_OS_OUTPUT_PLACE_H
#define MILU_BASE_OS_OUTPUT_PLACE_H

#include <sys/stat.h>

#include "base/output.h"

#define OUTPUT_PARTIAL_SUFFIX ".partial"

/* Decides how `path` is to be written, and checks the permissions for it. Returns an errno. */
int output_locate(struct output *output, const char *path);

/* `bytes` in this file, and `set` on its disk. */
milu_status output_check_room(struct context *context, const struct output *output, uint64_t bytes,
                              struct output_set set);

milu_status output_fail(struct context *context, const struct output *output, int error);
bool output_same_file(const struct stat *a, const struct stat *b);
void output_folder_of(char folder[PATH_MAX], const char *path);

#endif
