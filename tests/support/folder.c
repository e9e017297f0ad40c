#include "support/folder.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h> /* for chdir, which MinGW has too and milu itself never needs */

#include "base/os/clock.h"

int folder_enter(void **state) {
    struct path *folder = *state = malloc(sizeof *folder);
    if (!folder)
        return -1;
    do
        *folder = path_format("%s/milu-test-%.9f", path_of_temporary_folder(), clock_seconds());
    while (folder_has(folder->text));
    return folder_create(folder->text) == 0 ? chdir(folder->text) : -1;
}

static void remove_entry(void *parent, const char *name) {
    struct path path = path_format("%s/%s", (const char *)parent, name);
    if (path_remove(FOLDER_WORKING, path.text) != 0 &&
        folder_list(path.text, remove_entry, path.text) == 0)
        folder_remove(path.text);
}

int folder_leave(void **state) {
    struct path *folder = *state;
    int result = chdir("/") || folder_list(folder->text, remove_entry, folder->text) ||
                 folder_remove(folder->text);
    free(folder);
    return result;
}

void folder_write(const char *path, const char *text) {
    for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/'))
        folder_create(path_format("%.*s", (int)(slash - path), path).text);
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    fputs(text, file);
    assert_int_equal(fclose(file), 0);
}

void folder_assert_holds(const char *path, const char *text) {
    char found[4096];
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    size_t length = fread(found, 1, sizeof found - 1, file);
    fclose(file);
    found[length] = '\0';
    assert_string_equal(found, text);
    assert_int_equal(length, strlen(text));
}

bool folder_has(const char *path) {
    return file_info_at(&(struct file_info){0}, path) == 0;
}

void folder_truncate(const char *path, uint64_t bytes) {
    int file;
    assert_int_equal(file_open(&file, FOLDER_WORKING, path, FILE_WRITE), 0);
    assert_int_equal(file_resize(file, bytes), 0);
    file_close(file);
}
