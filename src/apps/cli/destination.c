#include "apps/cli/destination.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/os/clock.h"
#include "base/word.h"

static const char whole_part[] = "3.";

static struct ycd_shape shape_of(const struct option_values *options,
                                 const struct digits_request *request) {
    uint64_t block_size = options->block_size ? options->block_size : request->digits;
    return (struct ycd_shape){options->output, request->digits, block_size, request->base};
}

milu_status destination_check(struct context *context, const struct option_values *options,
                              const struct digits_request *request) {
    if (options->format != FORMAT_YCD && options->block_size)
        return context_fail(context, MILU_INVALID,
                            "--block-size is for .ycd files; add --format ycd");
    if (options->format != FORMAT_YCD)
        return MILU_OK;
    if (!options->output || strcmp(options->output, "-") == 0)
        return context_fail(context, MILU_INVALID,
                            "--format ycd writes the files 'NAME - 0.ycd' and on; add -o NAME");
    struct ycd_shape shape = shape_of(options, request);
    return ycd_shape_check(context, &shape);
}

const char *destination_warning(const struct option_values *options,
                                const struct digits_request *request) {
    bool small = shape_of(options, request).block_size < YCD_BLOCK_SIZE_PORTABLE;
    return options->format == FORMAT_YCD && small
               ? "y-cruncher refuses blocks of fewer than 100 digits; give --block-size 100 or more"
               : NULL;
}

uint64_t destination_bytes(const struct option_values *options,
                           const struct digits_request *request) {
    struct ycd_shape shape = shape_of(options, request);
    if (options->format == FORMAT_YCD)
        return ycd_shape_room(&shape);
    return options->format == FORMAT_GROUPED ? grouped_bytes(request->digits)
                                             : strlen(whole_part) + request->digits;
}

milu_status destination_probe(struct context *context, const struct option_values *options,
                              const struct digits_request *request) {
    struct ycd_shape shape = shape_of(options, request);
    return options->format == FORMAT_YCD
               ? ycd_files_probe(context, &shape)
               : output_probe(context, options->output, destination_bytes(options, request));
}

static milu_status put(void *self, const char *digits, uint64_t count, uint64_t hash) {
    struct destination *destination = self;
    uint64_t before = destination->digits;
    destination->digits += count;
    if (destination->kind == DESTINATION_TERMINAL) {
        if (before < TERMINAL_DIGITS_MAX)
            memcpy(destination->head + before, digits,
                   word_min(count, TERMINAL_DIGITS_MAX - before));
        return MILU_OK;
    }
    if (destination->format == FORMAT_YCD)
        return ycd_writer_put(&destination->blocks, digits, count, hash);
    if (destination->format == FORMAT_GROUPED)
        return grouped_put(&destination->grouped, digits, count, hash);
    /* Text is the very bytes that were hashed. */
    if (before == 0 && count > 0)
        TRY(output_write(destination->context, &destination->output, whole_part,
                         strlen(whole_part)));
    return output_write(destination->context, &destination->output, digits, count);
}

static milu_status start_again(void *self) {
    struct destination *destination = self;
    destination->digits = 0;
    if (destination->kind == DESTINATION_TERMINAL)
        return MILU_OK;
    if (destination->format == FORMAT_YCD)
        return ycd_writer_rewind(&destination->blocks);
    return destination->format == FORMAT_GROUPED
               ? grouped_rewind(&destination->grouped)
               : output_rewind(destination->context, &destination->output);
}

static milu_status commit(struct destination *destination) {
    if (destination->kind == DESTINATION_BLOCKS)
        return ycd_files_commit(&destination->blocks.files);
    if (destination->kind == DESTINATION_STDOUT && destination->format == FORMAT_TEXT)
        TRY(output_write(destination->context, &destination->output, "\n", 1));
    return destination->has_output ? output_commit(destination->context, &destination->output)
                                   : MILU_OK;
}

static milu_status finish(void *self, const struct digits_result *result) {
    (void)result;
    struct destination *destination = self;
    double started = clock_seconds();
    milu_status status = commit(destination);
    destination->finish_seconds = clock_seconds() - started;
    return status;
}

static enum destination_kind kind_for(const struct option_values *options, uint64_t digits) {
    if (options->format == FORMAT_YCD)
        return DESTINATION_BLOCKS;
    if (options->output)
        return strcmp(options->output, "-") == 0 ? DESTINATION_STDOUT : DESTINATION_FILE;
    if (options->json)
        return DESTINATION_NOWHERE;
    bool shown_grouped = options->format == FORMAT_GROUPED && digits <= TERMINAL_DIGITS_MAX;
    return isatty(STDOUT_FILENO) && !shown_grouped ? DESTINATION_TERMINAL : DESTINATION_STDOUT;
}

static milu_status open_kind(struct destination *destination, const struct option_values *options,
                             const struct digits_request *request) {
    struct context *context = destination->context;
    struct ycd_shape shape = shape_of(options, request);
    if (destination->kind == DESTINATION_BLOCKS)
        return ycd_writer_init(context, &destination->blocks, &shape);
    if (destination->kind != DESTINATION_STDOUT && destination->kind != DESTINATION_FILE)
        return MILU_OK;
    TRY(output_init(context, &destination->output, options->output ? options->output : "-",
                    destination_bytes(options, request)));
    destination->has_output = true;
    if (destination->output.in_place)
        destination->sink.rewind = NULL;
    if (destination->format != FORMAT_GROUPED)
        return MILU_OK;
    return grouped_init(context, &destination->grouped, &destination->output, request->digits,
                        request->base);
}

milu_status destination_init(struct context *context, struct destination *destination,
                             const struct option_values *options,
                             const struct digits_request *request) {
    *destination = (struct destination){.context = context,
                                        .kind = kind_for(options, request->digits),
                                        .format = (enum destination_format)options->format,
                                        .sink = {put, start_again, destination, finish}};
    milu_status status = open_kind(destination, options, request);
    if (status != MILU_OK)
        destination_clear(destination);
    return status;
}

const struct digit_sink *destination_sink(const struct destination *destination) {
    return destination->kind == DESTINATION_NOWHERE ? NULL : &destination->sink;
}

void destination_show(const struct destination *destination, const struct digits_result *result) {
    if (destination->kind != DESTINATION_TERMINAL)
        return;
    if (destination->digits <= TERMINAL_DIGITS_MAX) {
        printf("%s%.*s\n", whole_part, (int)destination->digits, destination->head);
        return;
    }
    printf("%s%.*s\n...%s\n", whole_part, LAST_DIGITS, destination->head, result->last_digits);
    printf("(the first and last %d of %s digits; add -o FILE to keep them all)\n", LAST_DIGITS,
           count_grouped(destination->digits).text);
}

void destination_clear(struct destination *destination) {
    ycd_writer_clear(&destination->blocks);
    grouped_clear(&destination->grouped);
    if (destination->has_output)
        output_clear(&destination->output);
}
