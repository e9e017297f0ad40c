#include "digitfile/source.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/output.h"
#include "base/word.h"

/* The bytes and the digits copied from them both stay in the L2 cache. */
enum { READ_BYTES = 128 << 10 };

static milu_status fail(const struct source *source) {
    return context_fail(source->context, MILU_IO, "cannot read %s: %s", source->name,
                        strerror(errno));
}

static void empty(struct source *source, uint64_t offset) {
    source->buffer[0] = '\0';
    source->at = source->end = source->buffer;
    source->end_offset = offset;
    source->ended = false;
}

milu_status source_open(struct context *context, struct source *source, const char *path) {
    bool standard = strcmp(path, "-") == 0;
    *source = (struct source){
        .context = context, .name = standard ? "standard input" : path, .descriptor = -1};
    source->buffer = malloc(SOURCE_BYTES + 1);
    if (!source->buffer)
        return context_fail(context, MILU_NO_MEMORY, "no memory to read %s", source->name);
    empty(source, 0);
    do { /* a named pipe blocks until it has a writer */
        TRY(context_poll(context));
        source->descriptor = standard ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 3)
                                      : open(path, O_RDONLY | O_NOCTTY | O_CLOEXEC);
    } while (source->descriptor < 0 && errno == EINTR);
    struct stat file;
    if (source->descriptor < 0 || fstat(source->descriptor, &file) != 0)
        return fail(source);
    off_t origin = lseek(source->descriptor, 0, SEEK_CUR);
    source->seekable = S_ISREG(file.st_mode) && origin >= 0;
    if (source->seekable) {
        source->origin = (uint64_t)origin;
        source->size = sub_saturating((uint64_t)file.st_size, source->origin);
    }
    return MILU_OK;
}

void source_close(struct source *source) {
    if (source->buffer && source->descriptor >= 0)
        close(source->descriptor);
    free(source->buffer);
    source->buffer = NULL;
}

milu_status source_need(struct source *source, size_t bytes) {
    size_t held = source_available(source);
    if (held >= bytes || source->ended)
        return MILU_OK;
    memmove(source->buffer, source->at, held);
    source->at = source->buffer;
    source->end = source->buffer + held;
    while (held < bytes && !source->ended) {
        TRY(context_poll(source->context));
        size_t wanted = word_min(word_max(bytes - held, READ_BYTES), SOURCE_BYTES - held);
        ssize_t got = read(source->descriptor, source->buffer + held, wanted);
        if (got < 0 && errno == EAGAIN) /* the parent process made the pipe non-blocking */
            poll(&(struct pollfd){.fd = source->descriptor, .events = POLLIN}, 1, -1);
        else if (got < 0 && errno != EINTR)
            return fail(source);
        if (got < 0)
            continue;
        source->ended = got == 0;
        held += (size_t)got;
        source->end += got;
        source->end_offset += (uint64_t)got;
    }
    source->buffer[held] = '\0';
    return MILU_OK;
}

milu_status source_spool(struct source *source, const char *folder) {
    struct output copy;
    TRY(output_init_nameless(source->context, &copy, folder));
    milu_status status = MILU_OK;
    while (status == MILU_OK && !source->ended) {
        status = source_need(source, READ_BYTES);
        if (status == MILU_OK)
            status = output_write(source->context, &copy, source->at, source_available(source));
        source->at = source->end;
    }
    close(source->descriptor);
    source->descriptor = copy.descriptor;
    source->seekable = true;
    source->size = source->end_offset;
    TRY(status);
    empty(source, source->size);
    return source_seek(source, 0);
}

milu_status source_seek(struct source *source, uint64_t offset) {
    while (!source->seekable && offset > source->end_offset && !source->ended) {
        source->at = source->end;
        TRY(source_need(source, 1));
    }
    uint64_t back = sub_saturating(source->end_offset, offset);
    bool buffered = back <= (uint64_t)(source->end - source->buffer);
    if (buffered && (offset <= source->end_offset || !source->seekable)) {
        source->at = source->end - back;
        return MILU_OK;
    }
    if (lseek(source->descriptor, (off_t)(source->origin + offset), SEEK_SET) < 0)
        return fail(source);
    empty(source, offset);
    return MILU_OK;
}

bool source_peek(const struct source *source, char *bytes, size_t count, uint64_t offset) {
    return pread(source->descriptor, bytes, count, (off_t)(source->origin + offset)) ==
           (ssize_t)count;
}
