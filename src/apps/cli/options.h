/* The options of the commands: those of a computation, from base/options.h, and the command line's
 * own. To add one of the latter, give it an id and a field here, and a row in options.c. */
#ifndef MILU_APPS_CLI_OPTIONS_H
#define MILU_APPS_CLI_OPTIONS_H

#include "base/options.h"

/* Two ids may share a name if no command takes both. */
enum {
    OPTION_JSON = COMPUTE_OPTION_IDS,
    OPTION_QUIET,
    OPTION_HELP,
    OPTION_VERSION,
    OPTION_PROGRESS,

    OPTION_OUTPUT,
    OPTION_FORMAT,
    OPTION_BLOCK_SIZE,
    OPTION_HEX_OUTPUT,
    OPTION_RECORD,
    OPTION_PLAN,
    OPTION_TIME,
    OPTION_AS_IF,
    OPTION_RANKS,
    OPTION_NO_CHECK,
    OPTION_COUNT,

    OPTION_FILE_BASE,
    OPTION_QUICK,
    OPTION_HASH61,
    OPTION_FROM_POSITION,
    OPTION_ALL,

    OPTION_TERMS,
    OPTION_DOUBLINGS,
    OPTION_SIZE,
    OPTION_PRINT,
    OPTION_REF,
    OPTION_FROM,
    OPTION_TO,
    OPTION_STEPS,
    OPTION_FOR,
    OPTION_STOP_ON_ERROR,
    OPTION_MIN_RATE,

    OPTION_DEVICE_LIST,
    OPTION_THREADS_LIST,
    OPTION_RANKS_LIST,
    OPTION_GRID_LIST,
    OPTION_BLOCK_LIST,
    OPTION_SIZE_LIST,
    OPTION_LAUNCHER,
    OPTION_REPEAT,
    OPTION_TIME_LIMIT,
    OPTION_CSV,
    OPTION_REPORT,
    OPTION_EXPORT,
    OPTION_LANG,
    OPTION_TITLE,
    OPTION_AUTHOR,
    OPTION_PROGRAM,

    OPTION_EXPECT_RANKS,
    OPTION_TASKS,
    OPTION_TASK,
    OPTION_DONE,
    OPTION_SKIP_DAMAGED,

    OPTION_THRESHOLD,

    OPTION_IDS
};

/* An option that was not given is zero. */
struct option_values {
    bool given[OPTION_IDS];
    struct compute_options compute;
    bool json, quiet, help, version;
    int progress; /* enum progress_mode */

    const char *output, *hex_output, *record;
    int format; /* enum sink_format */
    uint64_t block_size, count, ranks;
    bool plan, time, as_if, no_check;

    int file_hexadecimal; /* --base: 0 or 1 */
    uint64_t from_position, hash61;
    bool quick, all;

    uint64_t terms, doublings, size, steps;
    double ref, from, to, for_seconds;
    uint64_t min_rate;
    bool print, stop_on_error;

    struct device_list device_list;
    struct count_list threads_list, ranks_list, grid_list, block_list, size_list;
    const char *launcher, *csv, *report, *export, *title, *author;
    struct text_list programs;
    uint64_t repeat;
    double time_limit;
    int lang;

    uint64_t expect_ranks, tasks, task;
    const char *done;
    bool skip_damaged;

    uint64_t threshold;
};

const struct option *option_row(int id);

/* What every command takes besides its own list. */
extern const int options_common[];

/* Whether the value of a path option, which may be NULL, means standard output. */
bool option_names_stdout(const char *path);

/* Parses and stores one option. `text` must outlive `values`, and is NULL for VALUE_NONE. */
milu_status option_set(struct context *context, struct option_values *values, int id,
                       const char *text);

#endif
