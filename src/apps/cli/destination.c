#include "apps/cli/destination.h"

#include <stdio.h>
#include <string.h>

#include "base/os/file.h"

struct sink_target destination_named(const struct option_values *options) {
    const char *path = options->output ? options->output : "-";
    return (struct sink_target){.path = path,
                                .format = (enum sink_format)options->format,
                                .block_size = options->block_size,
                                .final_newline = strcmp(path, "-") == 0};
}

milu_status destination_check(struct context *context, const struct option_values *options,
                              const struct digits_request *request) {
    struct sink_target target = destination_named(options);
    if (target.format != SINK_YCD && target.block_size)
        return context_fail(context, MILU_INVALID,
                            "--block-size is for .ycd files; add --format ycd");
    if (target.format != SINK_YCD)
        return MILU_OK;
    if (strcmp(target.path, "-") == 0)
        return context_fail(context, MILU_INVALID,
                            "--format ycd writes the files 'NAME - 0.ycd' and on; add -o NAME");
    struct ycd_shape shape = sink_ycd_shape(&target, request);
    return ycd_shape_check(context, &shape);
}

const char *destination_warning(const struct option_values *options,
                                const struct digits_request *request) {
    struct sink_target target = destination_named(options);
    bool small = sink_ycd_shape(&target, request).block_size < YCD_BLOCK_SIZE_PORTABLE;
    return target.format == SINK_YCD && small
               ? "y-cruncher refuses blocks of fewer than 100 digits; give --block-size 100 or more"
               : NULL;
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
