/* Shared libraries that are loaded at run time, as drivers are. None is ever unloaded. */
#ifndef MILU_BASE_OS_LIBRARY_H
#define MILU_BASE_OS_LIBRARY_H

#include <dlfcn.h>
#include <stddef.h>

#include "base/os/path.h"

/* NULL if there is no such library. */
static inline void *library_open(const char *name) {
    return dlopen(name, RTLD_NOW | RTLD_NODELETE);
}

/* NULL unless the process has already loaded it. */
static inline void *library_find(const char *name) {
    return dlopen(name, RTLD_LAZY | RTLD_NOLOAD);
}

/* NULL if there is no such function, or no library. */
static inline void *library_function(void *library, const char *name) {
    return library ? dlsym(library, name) : NULL;
}

/* Undoes one library_find. Takes NULL. */
static inline void library_forget(void *library) {
    if (library)
        dlclose(library);
}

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
