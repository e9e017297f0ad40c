/* Every option of every command. To add one: an id and a field here, and a row in options.c. */
#ifndef MILU_APPS_CLI_OPTIONS_H
#define MILU_APPS_CLI_OPTIONS_H

#include <stddef.h>

#include "base/context.h"
#include "base/count.h"

/* Two ids may share a name if no command takes both. */
enum option_id {
    OPTION_END, /* closes a list of ids */
    OPTION_JSON,
    OPTION_QUIET,
    OPTION_HELP,
    OPTION_VERSION,

    OPTION_DEVICE,
    OPTION_THREADS,
    OPTION_ISA,
    OPTION_GRID,
    OPTION_BLOCK,
    OPTION_MEMORY,
    OPTION_GPU_MEMORY,
    OPTION_SCRATCH,

    OPTION_OUTPUT,
    OPTION_BASE,
    OPTION_FORMAT,
    OPTION_BLOCK_SIZE,
    OPTION_PLAN,
    OPTION_NO_CHECK,
    OPTION_INJECT_FAULT,
    OPTION_COUNT,

    OPTION_FILE_BASE,
    OPTION_QUICK,
    OPTION_FROM_POSITION,
    OPTION_ALL,

    OPTION_TERMS,
    OPTION_SEED,
    OPTION_DOUBLINGS,
    OPTION_SIZE,
    OPTION_PRINT,
    OPTION_REF,
    OPTION_FROM,
    OPTION_TO,
    OPTION_STEPS,
    OPTION_FOR,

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
    OPTION_LANG,

    OPTION_EXPECT_RANKS,
    OPTION_TASKS,
    OPTION_TASK,
    OPTION_DONE,
    OPTION_SKIP_DAMAGED,

    OPTION_IDS
};

enum { DEVICE_LIST_MAX = 16 };

struct device_list {
    int length;
    struct device_choice entries[DEVICE_LIST_MAX];
};

/* An option that was not given is zero. A choice is its index in the row's `value`. */
struct option_values {
    bool given[OPTION_IDS];
    bool json, quiet, help, version;

    struct device_choice device;
    uint64_t threads, grid, block, memory, gpu_memory;
    int isa; /* 0 for auto, else 1 + enum isa */
    const char *scratch;

    const char *output;
    int hexadecimal; /* --base: 0 or 1 */
    int format;
    int fault; /* enum fault - 1 */
    uint64_t block_size, count;
    bool plan, no_check;

    uint64_t from_position;
    bool quick, all;

    uint64_t terms, seed, doublings, size, steps;
    double ref, from, to, for_seconds;
    bool print;

    struct device_list device_list;
    struct count_list threads_list, ranks_list, grid_list, block_list, size_list;
    const char *launcher, *csv, *report;
    uint64_t repeat;
    double time_limit;
    int lang;

    uint64_t expect_ranks, tasks, task;
    const char *done;
    bool skip_damaged;
};

enum value_kind {
    VALUE_NONE,       /* bool */
    VALUE_TEXT,       /* const char * */
    VALUE_PATH,       /* const char * */
    VALUE_CHOICE,     /* int */
    VALUE_COUNT,      /* uint64_t */
    VALUE_BYTES,      /* uint64_t */
    VALUE_LIST,       /* struct count_list */
    VALUE_DURATION,   /* double, in seconds */
    VALUE_REAL,       /* double */
    VALUE_DEVICE,     /* struct device_choice */
    VALUE_DEVICE_LIST /* struct device_list: each use adds an entry */
};

struct option {
    const char *name;  /* with its dashes */
    const char *value; /* as help shows it; for a choice, the words with | between them */
    enum value_kind kind;
    char letter;
    size_t offset;        /* in struct option_values */
    uint64_t least, most; /* of a count, a size or each entry of a list */
    const char *help;
};

extern const struct option option_table[OPTION_IDS];

/* What every command takes besides its own list. */
extern const enum option_id options_common[];

/* Parses and stores one option. `text` must outlive `values`, and is NULL for VALUE_NONE. */
milu_status option_set(struct context *context, struct option_values *values, enum option_id id,
                       const char *text);

/* Parses a count in [least, most]. `what` names it in a message. */
milu_status option_parse_count(struct context *context, uint64_t *count, const char *text,
                               const char *what, uint64_t least, uint64_t most);

/* Finds `text` among words with | between them. */
milu_status option_parse_choice(struct context *context, int *index, const char *text,
                                const char *what, const char *choices);

#endif
