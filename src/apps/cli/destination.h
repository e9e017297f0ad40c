/* Where the digits of `milu digits` go, and in which format. */
#ifndef MILU_APPS_CLI_DESTINATION_H
#define MILU_APPS_CLI_DESTINATION_H

#include "apps/cli/options.h"
#include "digitfile/grouped.h"
#include "digitfile/ycd_writer.h"
#include "run/digits.h"

enum { TERMINAL_DIGITS_MAX = 10000 };

enum destination_format { FORMAT_TEXT, FORMAT_GROUPED, FORMAT_YCD }; /* as --format lists them */

enum destination_kind {
    DESTINATION_NOWHERE,  /* --json without -o */
    DESTINATION_TERMINAL, /* held back until the end, and abbreviated if long */
    DESTINATION_STDOUT,   /* ends with a newline */
    DESTINATION_FILE,
    DESTINATION_BLOCKS
};

struct destination {
    struct context *context;
    enum destination_kind kind;
    enum destination_format format;
    struct digit_sink sink;
    bool has_output;
    struct output output;
    struct grouped_writer grouped;
    struct ycd_writer blocks;
    double finish_seconds;
    uint64_t digits;                /* put so far */
    char head[TERMINAL_DIGITS_MAX]; /* the first of them, for a terminal */
};

/* Whether the options about output go together. The calls below need that. */
milu_status destination_check(struct context *context, const struct option_values *options,
                              const struct digits_request *request);

/* What the user should know of an output that is valid but unwise, or NULL. */
const char *destination_warning(const struct option_values *options,
                                const struct digits_request *request);

/* The size of the file that a request makes, or the room on disk of its set of files. */
uint64_t destination_bytes(const struct option_values *options,
                           const struct digits_request *request);

/* Whether -o could be written, as far as can be told without touching anything. */
milu_status destination_probe(struct context *context, const struct option_values *options,
                              const struct digits_request *request);

/* Tests the output and counts its room, but writes nothing. Needs clearing only if it succeeds. */
milu_status destination_init(struct context *context, struct destination *destination,
                             const struct option_values *options,
                             const struct digits_request *request);

/* NULL if the digits go nowhere. */
const struct digit_sink *destination_sink(const struct destination *destination);

/* Prints what was held back for a terminal. Call once the sink has finished. */
void destination_show(const struct destination *destination, const struct digits_result *result);

void destination_clear(struct destination *destination);

#endif
