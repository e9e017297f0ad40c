#include "base/os/library.h"

#include <dlfcn.h>
#include <link.h>
#include <stdio.h>

#include "base/word.h"

void *library_open(const char *name) {
    return dlopen(name, RTLD_NOW | RTLD_NODELETE);
}

void *library_find(const char *name) {
    return dlopen(name, RTLD_LAZY | RTLD_NOLOAD);
}

void *library_function(void *library, const char *name) {
    return library ? dlsym(library, name) : NULL;
}

void library_forget(void *library) {
    if (library)
        dlclose(library);
}

struct search {
    uintptr_t address; /* to find; or 0, to find by index */
    unsigned index;
    struct library_image *found;
};

static int visit(struct dl_phdr_info *object, size_t size, void *self) {
    (void)size;
    struct search *search = self;
    uintptr_t start = UINTPTR_MAX, end = 0;
    for (const ElfW(Phdr) *part = object->dlpi_phdr; part < object->dlpi_phdr + object->dlpi_phnum;
         part++) {
        if (part->p_type != PT_LOAD)
            continue;
        start = word_min(start, object->dlpi_addr + part->p_vaddr);
        end = word_max(end, object->dlpi_addr + part->p_vaddr + part->p_memsz);
    }
    if (search->address ? search->address < start || search->address >= end : search->index-- > 0)
        return 0;
    search->found->start = start;
    search->found->bytes = end - start;
    snprintf(search->found->path.text, sizeof search->found->path.text, "%s", object->dlpi_name);
    return 1;
}

bool library_image_at(struct library_image *image, const void *address) {
    return address && dl_iterate_phdr(visit, &(struct search){(uintptr_t)address, 0, image});
}

bool library_image_numbered(struct library_image *image, unsigned index) {
    return dl_iterate_phdr(visit, &(struct search){0, index, image});
}

void *library_next_function(const char *name) {
    void *volatile function = dlsym(RTLD_NEXT, name); /* no tail call: dlsym asks who called it */
    return function;
}
