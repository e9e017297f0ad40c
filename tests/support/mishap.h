/* A disk that goes wrong on cue. A test program that includes this stands between the library and
 * the calls of base/os that change a folder, counts them, and spoils one. The syncs skip the wait.
 * tests/CMakeLists.txt has the linker wrap those calls. */
#ifndef MILU_TESTS_MISHAP_H
#define MILU_TESTS_MISHAP_H

#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "base/os/file.h"
#include "base/os/path.h"
#include "store/manifest.h"
#include "support/wrap.h"

enum mishap {
    MISHAP_FULL,      /* a write or a reservation fails with ENOSPC */
    MISHAP_FAILED,    /* a write, a sync or a rename fails with EIO */
    MISHAP_FLIPPED,   /* a write changes a byte */
    MISHAP_LOST,      /* a write does nothing, and succeeds */
    MISHAP_TRUNCATED, /* a write cuts the file off in its middle, and succeeds */
    MISHAP_KILLED,    /* from this call on nothing reaches the disk, as if the process had died */
    MISHAP_KINDS
};

enum { DESCRIPTORS = 1024 };

static enum mishap armed = MISHAP_KINDS;
static uint64_t cue;
static atomic_uint_fast64_t counted;
static atomic_uint_fast64_t dirty[DESCRIPTORS]; /* the id of the file last written, until a sync */
static atomic_bool unsynced;
static const char *away;

/* Spoils the call after so many of those that the mishap applies to. */
static inline void mishap_arm(enum mishap kind, uint64_t calls) {
    armed = kind;
    cue = calls;
    counted = 0;
}

/* Returns the calls that were counted. */
static inline uint64_t mishap_disarm(void) {
    armed = MISHAP_KINDS;
    return counted;
}

/* No path with this text in it can be opened, until that is NULL. */
static inline void mishap_take_away(const char *text) {
    away = text;
}

/* Whether a manifest has been put in place while it, or a file that it names, was not synced. */
static inline bool mishap_saw_unsynced(void) {
    return unsynced;
}

static bool strikes(enum mishap kind) {
    return armed == kind && counted++ == cue;
}

static bool is_dead(void) {
    return armed == MISHAP_KILLED && counted > cue;
}

/* Counts a call that changes the folder, and returns the errno with which it is to fail. */
static int failure(enum mishap kind) {
    if (strikes(MISHAP_KILLED) || is_dead())
        return EIO;
    return kind == MISHAP_KILLED || !strikes(kind) ? 0 : kind == MISHAP_FULL ? ENOSPC : EIO;
}

WRAP(int, file_open, (int *file, int folder, const char *path, unsigned mode)) {
    *file = FILE_NONE;
    return is_dead() || (away && strstr(path, away)) ? EIO
                                                     : real_file_open(file, folder, path, mode);
}

WRAP(int, file_resize, (int file, uint64_t bytes)) {
    return is_dead() ? EIO : real_file_resize(file, bytes);
}

WRAP(int, folder_create, (const char *path)) {
    return is_dead() ? EIO : real_folder_create(path);
}

WRAP(int, folder_remove, (const char *path)) {
    return is_dead() ? EIO : real_folder_remove(path);
}

WRAP(int, file_write_at, (int file, const void *data, uint64_t bytes, uint64_t offset)) {
    struct file_info info;
    int error = failure(armed == MISHAP_FULL ? MISHAP_FULL : MISHAP_FAILED);
    if (error || (error = file_info(&info, file)))
        return error;
    dirty[file % DESCRIPTORS] = info.id;
    if (strikes(MISHAP_LOST))
        return 0;
    error = real_file_write_at(file, data, bytes, offset);
    unsigned char flipped = ((const unsigned char *)data)[bytes / 2] ^ 0x10;
    if (strikes(MISHAP_FLIPPED))
        real_file_write_at(file, &flipped, 1, offset + bytes / 2);
    return strikes(MISHAP_TRUNCATED) ? real_file_resize(file, offset + bytes / 2) : error;
}

WRAP(int, file_reserve, (int file, uint64_t bytes)) {
    int error = failure(MISHAP_FULL);
    return error ? error : real_file_reserve(file, bytes);
}

WRAP(int, file_sync, (int file)) {
    int error = failure(MISHAP_FAILED);
    if (!error)
        dirty[file % DESCRIPTORS] = 0;
    return error;
}

/* Whether the file of that name has writes that were not synced. They are then forgotten. */
static bool take_dirty(int folder, const char *name) {
    struct file_info info = {0};
    int file;
    bool found = false;
    if (real_file_open(&file, folder, name, FILE_READ) == 0 && file_info(&info, file) == 0)
        for (int i = 0; i < DESCRIPTORS; i++)
            if (dirty[i] == info.id) {
                dirty[i] = 0;
                found = true;
            }
    file_close(file);
    return found;
}

static void require_synced(int folder, const char *draft) {
    char *text = NULL;
    int file;
    if (real_file_open(&file, folder, draft, FILE_READ) != 0 ||
        file_read_text(file, &text, &(uint64_t){0}, MANIFEST_BYTES_MAX) != 0)
        abort();
    file_close(file);
    if (take_dirty(folder, draft))
        unsynced = true;
    for (const char *word = text; (word = strstr(word, "milu-")); word++)
        if (take_dirty(folder, path_format("%.*s", (int)strcspn(word, " \n"), word).text))
            unsynced = true;
    free(text);
}

WRAP(int, path_rename, (int folder, const char *from, const char *to)) {
    int error = failure(MISHAP_FAILED);
    if (!error && strstr(from, "draft"))
        require_synced(folder, from);
    return error ? error : real_path_rename(folder, from, to);
}

WRAP(int, path_remove, (int folder, const char *path)) {
    int error = failure(MISHAP_KILLED);
    if (!error)
        take_dirty(folder, path);
    return error ? error : real_path_remove(folder, path);
}

#endif
