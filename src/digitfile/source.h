/* The bytes of a file or of standard input, through one buffer of fixed size. */
#ifndef MILU_DIGITFILE_SOURCE_H
#define MILU_DIGITFILE_SOURCE_H

#include <stddef.h>

#include "base/context.h"

enum { SOURCE_BYTES = 1 << 20 };

struct source {
    struct context *context;
    const char *name; /* for messages: the caller's path, which must outlive this */
    int file;
    bool seekable, ended;
    uint64_t origin; /* where in the file offset 0 lies: standard input may come half read */
    uint64_t size;   /* if seekable */
    char *buffer;
    const char *at, *end; /* the unread bytes, followed by a NUL. The caller moves `at`. */
    uint64_t end_offset;
};

/* `path` may be "-". Needs source_close even after a failure. */
milu_status source_open(struct context *context, struct source *source, const char *path);
void source_close(struct source *source);

/* Makes `bytes` available, up to SOURCE_BYTES, or all that are left. Moves the unread bytes. */
milu_status source_need(struct source *source, size_t bytes);

/* Copies a pipe to a nameless file in `folder`, so that it can seek. Call before reading. */
milu_status source_spool(struct source *source, const char *folder);

/* Backwards only if seekable. */
milu_status source_seek(struct source *source, uint64_t offset);

/* Reads elsewhere in a seekable source without moving. False unless all the bytes are there. */
bool source_peek(const struct source *source, char *bytes, size_t count, uint64_t offset);

static inline size_t source_available(const struct source *source) {
    return (size_t)(source->end - source->at);
}

static inline uint64_t source_offset(const struct source *source, const char *byte) {
    return source->end_offset - (uint64_t)(source->end - byte);
}

#endif
