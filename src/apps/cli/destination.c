#include "apps/cli/destination.h"

#include <stdio.h>
#include <string.h>

#include "apps/cli/file_ending.h"
#include "base/os/file.h"

struct sink_target destination_named(const struct option_values *options) {
    const char *path = options->output ? options->output : "-";
    return (struct sink_target){.path = path,
                                .format = (enum sink_format)options->format,
                                .block_size = options->block_size,
                                .final_newline = strcmp(path, "-") == 0};
}

milu_status destination_check(struct context *context, const struct sink_target *target,
                              const struct digits_request *request) {
    if (target->format != SINK_YCD && target->block_size)
        return context_fail(context, MILU_INVALID,
                            "--block-size is for .ycd files; add --format ycd");
    if (target->format != SINK_YCD)
        return MILU_OK;
    if (strcmp(target->path, "-") == 0)
        return context_fail(context, MILU_INVALID,
                            "--format ycd writes the files 'NAME - 0.ycd' and on; add -o NAME");
    struct ycd_shape shape = sink_ycd_shape(target, request);
    return ycd_shape_check(context, &shape);
}

#define PLAIN(ending, remedy)                                                                      \
    { ending, "the name ends in " ending ", but the file is plain text; " remedy }

/* A warning if the ending of the name promises another format than the target has, or else NULL. */
static const char *ending_warning(const struct sink_target *target) {
    static const struct {
        const char *ending, *as_text; /* the warning for a text file of that name, or NULL */
    } endings[] = {
        {".txt", NULL},
        PLAIN(YCD_ENDING, "for packed digits, give --format ycd"),
        PLAIN(".gz", "to compress it, pipe '-o -' through gzip"),
        PLAIN(".bz2", "to compress it, pipe '-o -' through bzip2"),
        PLAIN(".xz", "to compress it, pipe '-o -' through xz"),
        PLAIN(".lz4", "to compress it, pipe '-o -' through lz4"),
        PLAIN(".zst", "to compress it, pipe '-o -' through zstd"),
        PLAIN(".zip", "name it .txt, and then pack it with zip"),
        PLAIN(".7z", "name it .txt, and then pack it with 7z"),
        PLAIN(".rar", "name it .txt, and then pack it with rar"),
        PLAIN(".tar", "name it .txt, and then pack it with tar"),
        PLAIN(".tgz", "name it .txt, and then pack it with tar"),
        PLAIN(".json", "name it .txt; --json prints the record of the run"),
        PLAIN(".pdf", "name it .txt"),
        PLAIN(".docx", "name it .txt"),
        PLAIN(".xlsx", "name it .txt"),
    };
    for (size_t i = 0; i < sizeof endings / sizeof *endings && !target->names_block; i++)
        if (file_ending_is(target->path, endings[i].ending))
            return target->format != SINK_YCD
                       ? endings[i].as_text
                       : "--format ycd adds ' - 0.ycd' to the name, and writes no file of the "
                         "name itself; give -o no ending";
    return NULL;
}

const char *destination_warning(const struct sink_target *target,
                                const struct digits_request *request) {
    bool small = sink_ycd_shape(target, request).block_size < YCD_BLOCK_SIZE_PORTABLE;
    return target->format == SINK_YCD && small
               ? "y-cruncher refuses blocks of fewer than 100 digits; give --block-size 100 or more"
               : ending_warning(target);
}

struct sink_target destination_choose(const struct option_values *options, uint64_t digits,
                                      struct preview *preview) {
    if (!options->output && options->json)
        return (struct sink_target){0};
    bool shown_grouped = options->format == SINK_GROUPED && digits <= PREVIEW_DIGITS_MAX;
    if (!options->output && file_is_terminal(FILE_STDOUT) && !shown_grouped)
        return (struct sink_target){.buffer = preview->text, .buffer_bytes = sizeof preview->text};
    return destination_named(options);
}

void destination_show(const struct sink *sink, const struct digits_result *result) {
    const char *text = sink->target.buffer;
    if (!text)
        return;
    uint64_t digits = sink->length - sink->integer.length;
    if (digits <= PREVIEW_DIGITS_MAX) {
        printf("%.*s\n", (int)sink->length, text);
        return;
    }
    printf("%.*s\n...%s\n", (int)sink->integer.length + LAST_DIGITS, text, result->last_digits);
    printf("(the first and last %d of %s digits; add -o FILE to keep them all)\n", LAST_DIGITS,
           count_grouped(digits).text);
}
