#include "base/os/library.h"

#include "base/os/windows/win32.h"

/* The usual search would take a DLL of that name from the working folder or from PATH. */
void *library_open(const char *name) {
    struct wide_path wide;
    if (path_name(name) == name)
        return LoadLibraryExA(name, NULL, LOAD_LIBRARY_SEARCH_SYSTEM32);
    if (wide_path_make(&wide, FOLDER_WORKING, name) != 0)
        return NULL;
    return LoadLibraryExW(wide.text, NULL,
                          LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR | LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
}

void *library_find(const char *name) {
    HMODULE library;
    return GetModuleHandleExA(0, name, &library) ? library : NULL;
}

void *library_function(void *library, const char *name) {
    return library ? (void *)GetProcAddress(library, name) : NULL;
}

void library_forget(void *library) {
    if (library)
        FreeLibrary(library);
}
