#include "apps/lab/page/names.h"

#include <stdlib.h>
#include <string.h>

const struct name *names_use(struct names *names, const char *name) {
    struct label label = label_of("%s", name);
    size_t at = 0;
    while (at < names->count && strcmp(names->entries[at].label.text, label.text) != 0)
        at++;
    if (at == names->count) {
        struct name *entries = realloc(names->entries, (at + 1) * sizeof *entries);
        if (!entries)
            return NULL;
        entries[names->count++] = (struct name){.label = label};
        names->entries = entries;
    }
    names->entries[at].uses++;
    return &names->entries[at];
}

void names_clear(struct names *names) {
    free(names->entries);
}
