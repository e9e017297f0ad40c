#include "store/scratch_files.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "store/store.h"

/* A later version's files may be longer than this one's. */
enum { READ_BYTES = 1 << 20 };

bool scratch_owns_name(const char *name) {
    static const char *const names[] = {SCRATCH_CURRENT, SCRATCH_PREVIOUS, SCRATCH_DRAFT,
                                        SCRATCH_LOCK, SCRATCH_MARK};
    uint64_t id;
    store_parse_name(&id, name);
    bool found = path_names_match(name, store_name(id).text);
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        found |= path_names_match(name, names[i]);
    return found;
}

/* The caller frees *text. */
static int read_text(char **text, uint64_t *bytes, int folder, const char *name) {
    *text = NULL;
    int file, error = file_open(&file, folder, name, FILE_READ | FILE_NO_WAIT);
    if (!error)
        error = file_read_text(file, text, bytes, READ_BYTES);
    file_close(file);
    return error;
}

int scratch_read_manifest(struct manifest *manifest, enum manifest_verdict *verdict, int folder,
                          const char *name) {
    char *text;
    uint64_t bytes;
    int error = read_text(&text, &bytes, folder, name);
    *verdict = error ? MANIFEST_DAMAGED : manifest_parse(manifest, text, bytes);
    free(text);
    return error;
}

int scratch_read_mark(struct mark *mark, enum manifest_verdict *verdict, int folder,
                      const char *name) {
    char *text;
    uint64_t bytes;
    int error = read_text(&text, &bytes, folder, name);
    *verdict = error ? MANIFEST_DAMAGED : mark_parse(mark, text, bytes);
    free(text);
    return error;
}

int scratch_write_draft(int folder, const char *text, size_t bytes) {
    int file, error = file_open(&file, folder, SCRATCH_DRAFT, FILE_WRITE | FILE_NEW);
    if (error)
        return error;
    error = file_write_at(file, text, bytes, 0);
    if (!error)
        error = file_sync(file);
    file_close(file);
    if (!error)
        error = file_sync(folder);
    if (error)
        path_remove(folder, SCRATCH_DRAFT);
    return error;
}

static int put(int folder, const char *name, const char *text, size_t bytes) {
    path_remove(folder, SCRATCH_DRAFT);
    int error = scratch_write_draft(folder, text, bytes);
    return error ? error : path_rename(folder, SCRATCH_DRAFT, name);
}

int scratch_write_mark(int folder, const struct mark *mark) {
    char text[MANIFEST_BYTES_MAX];
    size_t bytes = mark_print(text, mark);
    int error = put(folder, SCRATCH_MARK, text, bytes);
    if (!error && mark->place)
        error = put(folder, SCRATCH_MARK_COPY, text, bytes);
    return error ? error : file_sync(folder);
}

int scratch_remove_mark(int folder) {
    struct mark mark;
    enum manifest_verdict verdict;
    scratch_read_mark(&mark, &verdict, folder, SCRATCH_MARK_COPY);
    int error = verdict == MANIFEST_SOUND ? path_remove(folder, SCRATCH_MARK_COPY) : 0;
    if (!error)
        error = path_remove(folder, SCRATCH_MARK);
    return error && error != ENOENT ? error : file_sync(folder);
}
