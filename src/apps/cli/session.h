/* One command line, in three steps: session_init parses it, session_run runs it, and session_print
 * prints the result.
 *
 * To run one command inside another, make a second session on the same context, set
 * arguments.options.json so that it writes nothing, run it, and read its record. */
#ifndef MILU_APPS_CLI_SESSION_H
#define MILU_APPS_CLI_SESSION_H

#include "apps/cli/arguments.h"
#include "apps/cli/progress.h"
#include "apps/cli/record.h"
#include "base/os/foreground.h"

struct session {
    struct context *context;
    const struct program *program;
    const char *const *words; /* as session_init was given them */
    int word_count;
    struct arguments arguments;
    struct record record;
    struct output record_file; /* of --record */
    bool has_record_file;
    double started; /* when session_run was called */
    struct progress progress;
    bool is_whole_job;     /* and neither a rank of milu-mpi nor a command inside another */
    bool print_on_failure; /* set by a command whose record is worth printing before its error */
    struct foreground_ending ending; /* of another program, which milu passes on unless it is 0 */

    /* A finished job's checkpoints are removed by session_clear, unless the result is
     * `undelivered`: a failure to print it must not cost the run. */
    struct checkpoint *checkpoint;
    bool undelivered;
};

/* Parses `words`, which leave out the program's name. Needs session_clear even after a failure. */
milu_status session_init(struct session *session, struct context *context,
                         const struct program *program, int count, const char *const *words);

/* Configures the context from the options and runs the command, on a fresh record each time. */
milu_status session_run(struct session *session);

/* Shows progress as the options ask, until session_print. */
void session_show_progress(struct session *session);

/* Prints the help, result, summary or error that goes with `status`. Returns `status`, or the
 * failure to write stdout. */
milu_status session_print(struct session *session, milu_status status);

void session_clear(struct session *session);

/* Opens the file of --record, if there is one. After a success session_run saves the record there,
 * with the machine, the date and the arguments. */
milu_status session_open_record(struct session *session);

/* Records what every computing command reports. session_run adds seconds.total. */
void session_record_run(struct session *session, enum device_kind device, double compute_seconds);

/* For a result of many lines. Writes one to stdout, at once if `flush` is set, or under --json
 * appends it to the record's array `lines`. */
milu_status session_put_line(struct session *session, const char *line, bool flush);

/* Adds to the record's `warnings`, and prints on stderr, even under --quiet. */
void session_warn(struct session *session, const char *text);

/* MILU_INVALID if both --json and -o ask for standard output. */
milu_status session_check_output(const struct session *session);

struct device_text {
    char text[64];
};

/* What session_record_run recorded, for a summary: "cpu (2 threads, avx512)". */
struct device_text session_device_text(const struct session *session);

int session_exit_code(milu_status status);

/* All the steps, with signals and the progress bar. Returns the exit code. */
int session_main(const struct program *program, int argc, char **argv);

#endif
