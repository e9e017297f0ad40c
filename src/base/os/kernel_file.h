/* Reads the small text files of /proc and /sys. */
#ifndef MILU_BASE_OS_KERNEL_FILE_H
#define MILU_BASE_OS_KERNEL_FILE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/os/machine.h"

/* Copies what follows `key` and its separator on the first line that starts with it. An empty key
 * gives the first line. False if there is no such file or line. */
bool kernel_file_text(char *value, size_t capacity, const char *folder, const char *name,
                      const char *key);

/* The same as a number, in bytes if it ends in "kB" or "K". `otherwise` stands for anything that is
 * missing or not a count, such as "max" and "-1". */
uint64_t kernel_file_number(const char *folder, const char *name, const char *key,
                            uint64_t otherwise);

/* The same as a set of CPUs or of memory nodes, from a list such as "0-3,8". It is empty if the
 * list is missing. */
struct cpu_mask kernel_file_list(const char *folder, const char *name, const char *key);

#endif
