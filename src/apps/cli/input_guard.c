#include "apps/cli/input_guard.h"

#include <stdlib.h>
#include <string.h>

#include "base/output.h"

/* False unless `path` is a regular file. "-" stands for the descriptor `standard`. */
static bool find_file(struct file_info *file, const char *path, int standard) {
    int error = strcmp(path, "-") == 0 ? file_info(file, standard) : file_info_at(file, path);
    return !error && file->regular;
}

static int by_file(const void *first, const void *second) {
    const struct file_info *a = &((const struct guarded_input *)first)->file;
    const struct file_info *b = &((const struct guarded_input *)second)->file;
    if (a->device != b->device)
        return a->device < b->device ? -1 : 1;
    return (a->id > b->id) - (a->id < b->id);
}

milu_status input_guard_init(struct input_guard *guard, const struct session *session) {
    const struct arguments *arguments = &session->arguments;
    *guard = (struct input_guard){
        .context = session->context,
        .inputs = calloc((size_t)arguments->operand_count, sizeof *guard->inputs)};
    if (!guard->inputs)
        return context_fail(session->context, MILU_NO_MEMORY, "no memory for the list of files");
    for (int i = 0; i < arguments->operand_count; i++) {
        struct guarded_input *input = &guard->inputs[guard->count];
        const char *path = arguments->operands[i];
        input->name = strcmp(path, "-") == 0 ? "standard input" : path;
        guard->count += find_file(&input->file, path, FILE_STDIN);
    }
    qsort(guard->inputs, guard->count, sizeof *guard->inputs, by_file);
    return MILU_OK;
}

void input_guard_clear(struct input_guard *guard) {
    free(guard->inputs);
}

static const struct guarded_input *find_input(const struct input_guard *guard, const char *path) {
    struct guarded_input key = {0};
    return find_file(&key.file, path, FILE_STDOUT)
               ? bsearch(&key, guard->inputs, guard->count, sizeof key, by_file)
               : NULL;
}

milu_status input_guard_check(const struct input_guard *guard, const char *path) {
    const struct guarded_input *input = find_input(guard, path);
    if (!input) /* a file of the partial name would be reclaimed */
        input = find_input(guard, output_partial_path(path).text);
    if (!input)
        return MILU_OK;
    return context_fail(guard->context, MILU_INVALID,
                        "writing %s would replace the digits in %s; choose another name",
                        strcmp(path, "-") == 0 ? "standard output" : path, input->name);
}
