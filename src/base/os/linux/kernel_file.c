#include "base/os/kernel_file.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/os/path.h"

/* Enough for a list of every other one of 1024 CPUs. */
enum { LINE_BYTES = 2048 };

bool kernel_file_text(char *value, size_t capacity, const char *folder, const char *name,
                      const char *key) {
    FILE *file = fopen(path_format("%s/%s", folder, name).text, "re");
    if (!file)
        return false;
    char line[LINE_BYTES];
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
    return strcmp(unit, " kB") == 0 || strcmp(unit, "K") == 0 ? number * 1024 : number;
}

struct cpu_mask kernel_file_list(const char *folder, const char *name, const char *key) {
    struct cpu_mask set = {0};
    char text[LINE_BYTES] = "";
    kernel_file_text(text, sizeof text, folder, name, key);
    for (char *next = text; isdigit((unsigned char)*next); next += *next == ',') {
        long first = strtol(next, &next, 10);
        long last = *next == '-' ? strtol(next + 1, &next, 10) : first;
        for (long member = first; member <= last && member < MACHINE_CPUS_MAX; member++)
            cpu_mask_add(&set, (int)member);
    }
    return set;
}
