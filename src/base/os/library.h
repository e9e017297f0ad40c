/* Shared libraries that are loaded at run time, as drivers are. None is ever unloaded. The drivers'
 * names are in system.h. */
#ifndef MILU_BASE_OS_LIBRARY_H
#define MILU_BASE_OS_LIBRARY_H

#include <stddef.h>

#include "base/os/path.h"

/* NULL if there is no such library. Windows looks for a bare name only in its own system folder. */
void *library_open(const char *name);

/* NULL unless the process has already loaded it. */
void *library_find(const char *name);

/* NULL if there is no such function, or no library. */
void *library_function(void *library, const char *name);

/* Undoes one library_find. Takes NULL. */
void library_forget(void *library);

/* The rest serves a library that is preloaded, and exists only with SYSTEM_HAS_PRELOAD. */

/* The definition that the process's global scope has after that of the calling library, or NULL. */
void *library_next_function(const char *name);

/* Where a program or a library is loaded. The program's path is empty. */
struct library_image {
    uintptr_t start, bytes;
    struct path path;
};

/* Both are false if there is none. */
bool library_image_at(struct library_image *image, const void *address);
bool library_image_numbered(struct library_image *image, unsigned index);

#endif
