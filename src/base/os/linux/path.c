#include "base/os/path.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/os/native.h"

_Static_assert(PATH_BYTES > PATH_MAX, "a path that was cut must not name another file");

enum { LINKS_MAX = 40 };

size_t native_drive_length(const char *path) {
    (void)path;
    return 0;
}

bool path_names_match(const char *a, const char *b) {
    return strcmp(a, b) == 0;
}

int path_follow_links(struct path *target, const char *path) {
    *target = path_format("%s", path);
    for (int links = 0; links <= LINKS_MAX; links++) {
        struct path link = {""};
        if (readlink(target->text, link.text, sizeof link.text - 1) < 0)
            return errno == ENAMETOOLONG ? errno : 0;
        *target = link.text[0] == '/' ? link : path_beside(target->text, link.text);
    }
    return ELOOP;
}

bool native_own_program(struct path *path) {
    *path = (struct path){""};
    return readlink("/proc/self/exe", path->text, sizeof path->text - 1) >= 0;
}

bool native_is_readable(const char *path) {
    return access(path, R_OK) == 0;
}

bool native_is_program(struct path *path) {
    return access(path->text, X_OK) == 0;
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

int path_takes_folders(const char *path) {
    return path_writable(path);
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

bool path_expand(const char *pattern, void (*visit)(void *self, const char *path), void *self) {
    (void)pattern, (void)visit, (void)self;
    return false;
}
