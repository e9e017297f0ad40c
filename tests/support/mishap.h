/* A disk that goes wrong on cue. A test program that includes this has its own pwrite, fallocate,
 * renameat, unlinkat and syncs, which count calls and spoil one. The syncs skip the wait. */
#ifndef MILU_TESTS_MISHAP_H
#define MILU_TESTS_MISHAP_H

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

enum mishap {
    MISHAP_FULL,      /* a write or a reservation fails with ENOSPC */
    MISHAP_FAILED,    /* a write, a sync or a rename fails with EIO */
    MISHAP_FLIPPED,   /* a write changes a byte */
    MISHAP_LOST,      /* a write does nothing, and succeeds */
    MISHAP_TRUNCATED, /* a write cuts the file off in its middle, and succeeds */
    MISHAP_KILLED,    /* SIGKILL before any call that changes the folder */
    MISHAP_KINDS
};

enum { DESCRIPTORS = 1024 };

static enum mishap armed = MISHAP_KINDS;
static uint64_t cue;
static atomic_uint_fast64_t counted;
static atomic_ulong dirty[DESCRIPTORS]; /* the inode last written, until it is synced */
static atomic_bool unsynced;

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

/* Whether a manifest has been put in place while it, or a file that it names, was not synced. */
static inline bool mishap_saw_unsynced(void) {
    return unsynced;
}

static bool strikes(enum mishap kind) {
    return armed == kind && counted++ == cue;
}

static bool fails(enum mishap kind) {
    if (strikes(MISHAP_KILLED))
        raise(SIGKILL);
    if (!strikes(kind))
        return false;
    errno = kind == MISHAP_FULL ? ENOSPC : EIO;
    return true;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's names are reserved */

ssize_t pwrite(int file, const void *data, size_t bytes, off_t at) {
    struct stat facts;
    if (fails(armed == MISHAP_FULL ? MISHAP_FULL : MISHAP_FAILED) || fstat(file, &facts) != 0)
        return -1;
    dirty[file % DESCRIPTORS] = facts.st_ino;
    if (strikes(MISHAP_LOST))
        return (ssize_t)bytes;
    ssize_t written = syscall(SYS_pwrite64, file, data, bytes, at);
    char flipped = (char)(((const char *)data)[bytes / 2] ^ 0x10);
    off_t middle = at + (off_t)bytes / 2;
    if (strikes(MISHAP_FLIPPED))
        syscall(SYS_pwrite64, file, &flipped, 1, middle);
    return strikes(MISHAP_TRUNCATED) && ftruncate(file, middle) != 0 ? -1 : written;
}

int fallocate(int file, int mode, off_t at, off_t bytes) {
    return fails(MISHAP_FULL) ? -1 : (int)syscall(SYS_fallocate, file, mode, at, bytes);
}

int fsync(int file) {
    if (fails(MISHAP_FAILED))
        return -1;
    dirty[file % DESCRIPTORS] = 0;
    return 0;
}

static void require_synced(int folder, const char *name) {
    struct stat facts;
    for (int i = 0; i < DESCRIPTORS && (i || fstatat(folder, name, &facts, 0) == 0); i++)
        if (dirty[i] == facts.st_ino)
            unsynced = true;
}

int renameat(int folder, const char *from, int to_folder, const char *to) {
    if (fails(MISHAP_FAILED))
        return -1;
    int file = strstr(from, "draft") ? openat(folder, from, O_RDONLY) : -1;
    FILE *draft = file < 0 ? NULL : fdopen(file, "r");
    if (draft) {
        require_synced(folder, from);
        for (char word[64]; fscanf(draft, "%63s", word) == 1;)
            require_synced(folder, word);
        fclose(draft);
    }
    return (int)syscall(SYS_renameat2, folder, from, to_folder, to, 0);
}

int unlinkat(int folder, const char *name, int flags) {
    if (strikes(MISHAP_KILLED))
        raise(SIGKILL);
    struct stat facts;
    for (int i = 0; i < DESCRIPTORS && (i || fstatat(folder, name, &facts, 0) == 0); i++)
        if (dirty[i] == facts.st_ino)
            dirty[i] = 0;
    return (int)syscall(SYS_unlinkat, folder, name, flags);
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

#endif
