#include "base/os/kernel_file.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/os/path.h"

bool kernel_file_text(char *value, size_t capacity, const char *folder, const char *name,
                      const char *key) {
    FILE *file = fopen(path_format("%s/%s", folder, name).text, "re");
    if (!file)
        return false;
    char line[512];
    size_t length = strlen(key);
    bool found = false;
    while (!found && fgets(line, sizeof line, file))
        found = length == 0 || (strncmp(line, key, length) == 0 && strchr(": \t", line[length]));
    fclose(file);
    if (found) {
        const char *start = line + length + strspn(line + length, ": \t");
        snprintf(value, capacity, "%.*s", (int)strcspn(start, "\n"), start);
    }
    return found;
}

uint64_t kernel_file_number(const char *folder, const char *name, const char *key,
                            uint64_t otherwise) {
    char text[64];
    if (!kernel_file_text(text, sizeof text, folder, name, key) || !isdigit((unsigned char)text[0]))
        return otherwise;
    char *unit = NULL;
    uint64_t number = strtoull(text, &unit, 10);
    return strcmp(unit, " kB") == 0 ? number * 1024 : number;
}
