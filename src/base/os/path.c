#include "base/os/path.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/os/native.h"

struct path path_format(const char *format, ...) {
    struct path path;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(path.text, sizeof path.text, format, arguments);
    va_end(arguments);
    return path;
}

static bool is_separator(char byte) {
    return byte && strchr(SYSTEM_SEPARATORS, byte);
}

const char *path_name(const char *path) {
    const char *start = path + native_drive_length(path), *name = path + strlen(path);
    while (name > start && !is_separator(name[-1]))
        name--;
    return name;
}

struct path path_beside(const char *path, const char *name) {
    return path_format("%.*s%s", (int)(path_name(path) - path), path, name);
}

struct path path_folder(const char *path) {
    return path_beside(path, ".");
}

/* Without the separators at its end. A root keeps one. */
static struct path trimmed(struct path path) {
    size_t root = native_drive_length(path.text) + 1;
    for (size_t end = strlen(path.text); end > root && is_separator(path.text[end - 1]);)
        path.text[--end] = '\0';
    return path;
}

struct path path_parent(const char *path) {
    struct path own = trimmed(path_format("%s", path));
    bool is_bare = path_name(own.text) == own.text + native_drive_length(own.text);
    return trimmed(path_beside(own.text, is_bare ? "." : ""));
}

bool path_is_same(const char *a, const char *b) {
    struct file_info info_a, info_b;
    if (file_info_at(&info_a, a) == 0 && file_info_at(&info_b, b) == 0)
        return file_same(&info_a, &info_b);
    struct path target_a, target_b;
    path_follow_links(&target_a, a);
    path_follow_links(&target_b, b);
    return file_info_at(&info_a, path_parent(target_a.text).text) == 0 &&
           file_info_at(&info_b, path_parent(target_b.text).text) == 0 &&
           file_same(&info_a, &info_b) &&
           path_names_match(path_name(trimmed(target_a).text), path_name(trimmed(target_b).text));
}

static bool beside_program(struct path *path, const char *name) {
    struct path own;
    if (!native_own_program(&own))
        return false;
    *path = path_beside(own.text, name);
    return true;
}

bool path_of_sibling_program(struct path *path, const char *name) {
    return beside_program(path, name) && native_is_program(path);
}

bool path_of_sibling_file(struct path *path, const char *name) {
    return beside_program(path, name) && native_is_readable(path->text);
}
