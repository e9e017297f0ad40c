/* A command is one file under commands/. Help is generated from it. */
#ifndef MILU_APPS_CLI_COMMAND_H
#define MILU_APPS_CLI_COMMAND_H

#include "apps/cli/options.h"

enum { COMMAND_OPTIONS_MAX = 28, COMMAND_EXAMPLES_MAX = 8, OPERANDS_ANY = INT32_MAX };

struct session;

struct example {
    const char *line; /* the whole command line */
    const char *purpose;
};

/* milu-mpi copies some of these and replaces `run`. */
struct command {
    const char *name;
    const char *operands; /* as help shows them */
    int least_operands, most_operands;
    /* Set if the operands are another command line, as for sweep. An option that is not in
     * `options` is then an operand, and not an error. */
    bool wraps_workload;
    const char *summary;     /* one line, without a full stop */
    const char *description; /* lines of up to 80 columns */
    /* The main option comes first: an operand too many is taken for its value, if it can be. */
    int options[COMMAND_OPTIONS_MAX + 1];
    struct example examples[COMMAND_EXAMPLES_MAX + 1];

    /* Does the work and records it in session->record. It writes to stdout only a result too large
     * to record, and never under --json, so any command can be run silently inside another. */
    milu_status (*run)(struct session *session);
    /* The record as text on stdout. Optional, and not called under --json. */
    void (*print)(const struct session *session);
    /* The closing summary on stderr. Optional, and not called under --quiet. */
    void (*summarize)(const struct session *session);
};

struct program {
    const char *name;
    const char *summary;
    const struct command *const *commands; /* ends with NULL */
    const struct command *shorthand; /* what a bare count or a constant's name means, or NULL */
};

#endif
