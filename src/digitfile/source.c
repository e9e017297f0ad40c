#include "digitfile/source.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/output.h"
#include "base/word.h"

/* The bytes and the digits copied from them both stay in the L2 cache. */
enum { READ_BYTES = 128 << 10 };

/* The status and message for an errno, which may be 0. */
static milu_status check(const struct source *source, int error) {
    if (!error)
        return MILU_OK;
    if (error == ECANCELED)
        TRY(context_poll(source->context));
    return context_fail(source->context, MILU_IO, "cannot read %s: %s", source->name,
                        strerror(error));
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
        .context = context, .name = standard ? "standard input" : path, .file = FILE_NONE};
    source->buffer = malloc(SOURCE_BYTES + 1);
    if (!source->buffer)
        return context_fail(context, MILU_NO_MEMORY, "no memory to read %s", source->name);
    empty(source, 0);
    struct file_info info = {0};
    TRY(check(source, file_open_stream(context, &source->file, standard ? NULL : path, FILE_READ)));
    TRY(check(source, file_info(&info, source->file)));
    source->seekable = info.regular && file_tell(source->file, &source->origin) == 0;
    if (source->seekable)
        source->size = sub_saturating(info.bytes, source->origin);
    return MILU_OK;
}

void source_close(struct source *source) {
    if (source->buffer)
        file_close(source->file);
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
        uint64_t got, wanted = word_min(word_max(bytes - held, READ_BYTES), SOURCE_BYTES - held);
        TRY(check(source,
                  file_read(source->context, source->file, source->buffer + held, wanted, &got)));
        source->ended = got == 0;
        held += got;
        source->end += got;
        source->end_offset += got;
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
    file_close(source->file);
    source->file = copy.file;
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
    TRY(check(source, file_seek(source->file, source->origin + offset)));
    empty(source, offset);
    return MILU_OK;
}

bool source_peek(const struct source *source, char *bytes, size_t count, uint64_t offset) {
    return file_read_at(source->file, bytes, count, source->origin + offset) == 0;
}
