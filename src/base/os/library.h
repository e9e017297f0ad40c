/* Shared libraries that are loaded at run time, as drivers are. None is ever unloaded. */
#ifndef MILU_BASE_OS_LIBRARY_H
#define MILU_BASE_OS_LIBRARY_H

#include <dlfcn.h>
#include <stddef.h>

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

#endif
