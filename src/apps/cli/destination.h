/* Where a command sends its digits: the options about output, as a target for api/sink.h. */
#ifndef MILU_APPS_CLI_DESTINATION_H
#define MILU_APPS_CLI_DESTINATION_H

#include "api/sink.h"
#include "apps/cli/options.h"

enum { PREVIEW_DIGITS_MAX = 10000 };

/* For a terminal, the start of the text is kept here and shown when the run has succeeded. */
struct preview {
    char text[INTEGER_TEXT_MAX + PREVIEW_DIGITS_MAX];
};

/* Checks that -o, --format and --block-size agree. The calls below assume that they do. */
milu_status destination_check(struct context *context, const struct sink_target *target,
                              const struct digits_request *request);

/* A warning if y-cruncher could not read the output, or if its name promises another format; or
 * else NULL. */
const char *destination_warning(const struct sink_target *target,
                                const struct digits_request *request);

/* The file of -o, or else standard output, in the format of --format. */
struct sink_target destination_named(const struct option_values *options);

/* The same, except that without -o the digits are dropped under --json, and go to `preview` if
 * standard output is a terminal. */
struct sink_target destination_choose(const struct option_values *options, uint64_t digits,
                                      struct preview *preview);

/* Prints the preview, if the finished sink has one. A long one is abbreviated. */
void destination_show(const struct sink *sink, const struct digits_result *result);

#endif
