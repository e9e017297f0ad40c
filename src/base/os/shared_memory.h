/* A little memory that a process shares with its descendants, who find it by a name in their
 * environment. They inherit no descriptor, and no file is left behind. */
#ifndef MILU_BASE_OS_SHARED_MEMORY_H
#define MILU_BASE_OS_SHARED_MEMORY_H

#include <stddef.h>

#include "base/os/path.h"

/* Zeroed memory that lasts as long as the process, or NULL with errno set. */
void *shared_memory_create(struct path *name, size_t bytes);

/* NULL if the name, which may be NULL, no longer leads to such memory of that size. */
void *shared_memory_open(const char *name, size_t bytes);

#endif
