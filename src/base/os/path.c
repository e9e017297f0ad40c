#include "base/os/path.h"

#include <dirent.h>
#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

_Static_assert(PATH_BYTES > PATH_MAX, "a path that was cut must not name another file");

enum { LINKS_MAX = 40 };

struct path path_format(const char *format, ...) {
    struct path path;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(path.text, sizeof path.text, format, arguments);
    va_end(arguments);
    return path;
}

const char *path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

/* `name` in place of the path's own. */
static struct path beside(const char *path, const char *name) {
    return path_format("%.*s%s", (int)(path_name(path) - path), path, name);
}

struct path path_folder(const char *path) {
    return beside(path, ".");
}

struct path path_parent(const char *path) {
    struct path copy = path_format("%s", path);
    return path_format("%s", dirname(copy.text));
}

int path_follow_links(struct path *target, const char *path) {
    *target = path_format("%s", path);
    for (int links = 0; links <= LINKS_MAX; links++) {
        struct path link = {""};
        if (readlink(target->text, link.text, sizeof link.text - 1) < 0)
            return errno == ENAMETOOLONG ? errno : 0;
        *target = link.text[0] == '/' ? link : beside(target->text, link.text);
    }
    return ELOOP;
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
           strcmp(basename(target_a.text), basename(target_b.text)) == 0;
}

static bool beside_program(struct path *path, const char *name, int mode) {
    struct path own = {""};
    if (readlink("/proc/self/exe", own.text, sizeof own.text - 1) < 0)
        return false;
    *path = beside(own.text, name);
    return access(path->text, mode) == 0;
}

bool path_of_sibling_program(struct path *path, const char *name) {
    return beside_program(path, name, X_OK);
}

bool path_of_sibling_file(struct path *path, const char *name) {
    return beside_program(path, name, R_OK);
}

bool path_has_program(const char *name) {
    for (const char *folder = getenv("PATH"); folder && *folder; folder += *folder == ':') {
        int length = (int)strcspn(folder, ":");
        if (access(path_format("%.*s%s%s", length, folder, length ? "/" : "", name).text, X_OK) ==
            0)
            return true;
        folder += length;
    }
    return false;
}

const char *path_of_temporary_folder(void) {
    const char *folder = getenv("TMPDIR");
    return folder && *folder ? folder : P_tmpdir;
}

int path_writable(const char *path) {
    struct file_info info = {0};
    file_info_at(&info, path);
    return access(path, info.folder ? W_OK | X_OK : W_OK) == 0 ? 0 : errno;
}

int path_rename(int folder, const char *from, const char *to) {
    return renameat(folder, from, folder, to) == 0 ? 0 : errno;
}

int path_remove(int folder, const char *path) {
    return unlinkat(folder, path, 0) == 0 ? 0 : errno;
}

int folder_create(const char *path) {
    return mkdir(path, 0777) == 0 || errno == EEXIST ? 0 : errno;
}

int folder_remove(const char *path) {
    return rmdir(path) == 0 ? 0 : errno;
}

int folder_list(const char *path, void (*visit)(void *self, const char *name), void *self) {
    DIR *listing = opendir(path);
    if (!listing)
        return errno;
    for (const struct dirent *entry; (entry = readdir(listing));)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            visit(self, entry->d_name);
    closedir(listing);
    return 0;
}
