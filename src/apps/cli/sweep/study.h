/* A study is the state of a running `milu sweep` or `milu bench`, or of each sweep of `milu lab` in
 * turn. Its workload is the command line that it repeats. A point is one choice of size, device,
 * threads, ranks, grid and block, and is timed over several runs. The results gather in a struct
 * sweep. */
#ifndef MILU_APPS_CLI_SWEEP_STUDY_H
#define MILU_APPS_CLI_SWEEP_STUDY_H

#include "apps/cli/session.h"
#include "apps/lab/sweep/sweep.h"

/* The words that a point adds to the workload's: its size, device, threads, grid and block. */
enum { POINT_WORDS = 10 };

struct workload_kind {
    milu_status (*check)(struct session *session); /* validates, and records the size */
    const char *size_option;                       /* NULL if the size is the operand */
    const char *size_key;
    const char *result_key; /* must match in all runs of a size; NULL to rely on `ok` */
};

/* How one run ended. `record` is NULL or the caller's to release. */
struct outcome {
    milu_status status; /* MILU_CANCELLED at the deadline too */
    char message[CONTEXT_MESSAGE_BYTES];
    json_t *record;
};

/* Runs and judges a point in the workload's place. The record needs only seconds.compute. */
struct runner {
    void (*run)(void *self, struct outcome *outcome, double seconds);
    void *self;
};

struct study {
    struct session *session;
    struct context *context;
    const struct option_values *options;
    struct sweep sweep;

    const struct workload_kind *kind;
    const char **words; /* the workload without its size, with room for POINT_WORDS and a NULL */
    int word_count;
    struct count_list sizes;
    struct constant constant;        /* of a workload of digits; else zero */
    bool classic;                    /* no workload was given */
    struct count_list usual_threads; /* of the CPU points, without --threads or --ranks */
    double repeat_seconds; /* a point's runs are repeated within this, and within the time limit */

    json_t *texts; /* owns the sweep's strings */
    bool short_of_memory;
};

/* Needs study_clear. */
struct study study_new(struct session *session);
void study_clear(struct study *study);

/* Describes the machine, and takes --repeat and --time-limit in place of these defaults. */
milu_status study_begin(struct study *study, uint64_t repeat, double time_limit);

/* Records the device and the seconds, and whether memory ran out on the way. */
void study_finish(struct study *study, double seconds);

/* The same, and then the whole sweep with its speed-ups. */
void study_record(struct study *study, double seconds);

/* A wrong or failed point fails the command. One that timed out or is illegal does not. Returns the
 * first wrong point, or else the first that failed, and sets *status to go with it. */
const struct point *study_worst_point(const struct sweep *sweep, milu_status *status);

/* Fails with that point's status and note, if there is one. */
milu_status study_verdict(const struct study *study);

/* Formats a string that lasts as long as the study. It is well-formed UTF-8, with spaces in place
 * of control characters. */
const char *study_text(struct study *study, const char *format, ...) PRINTF_LIKE(2, 3);

/* Joins words into one line, quoted for a shell. */
const char *study_quote(struct study *study, const char *const *words, int count);

/* Fills in the date, the command line and the machine. */
void study_describe(struct study *study);

/* Sets the kind, the words and the sizes, and refuses a workload that no point could run. */
milu_status study_read_workload(struct study *study, const char *const *words, int count);

/* 1, 2, 4, ... and all the threads that the machine has. */
struct count_list study_doubling_threads(void);

/* Makes the list of points. One whose grid or block the card cannot launch is POINT_ILLEGAL. */
milu_status study_list_points(struct study *study);

/* Completes study->words for a point, and returns their count. */
int study_point_words(struct study *study, const struct point *point);

/* One run of study->words, in this process or through the launcher, of at most `seconds`. */
void study_run_here(struct study *study, struct outcome *outcome, int word_count, double seconds);
void study_run_ranks(struct study *study, struct outcome *outcome, uint64_t ranks, double seconds);

/* What goes before a command that may start ranks. Left alone, Open MPI refuses more ranks than
 * cores, and binds a rank's threads to one core. The settings are for versions 4 and 5, and mean
 * nothing to other MPIs. */
#define STUDY_MPI_SETTINGS                                                                         \
    "env OMPI_MCA_rmaps_base_oversubscribe=1 OMPI_MCA_hwloc_base_binding_policy=none "             \
    "PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe "                                        \
    "PRTE_MCA_hwloc_default_binding_policy=none"

/* The first paragraph that a program wrote, cut to a few lines' worth. */
const char *study_excerpt(struct study *study, const char *output);

/* Parses workload words. Needs session_clear even after a failure. */
milu_status study_parse(struct session *parsed, struct context *context, const char *const *words,
                        int count);

/* Warms up, times and validates one of the sweep's points. `runner` is NULL to run the workload. It
 * fails only if the whole sweep must stop. */
milu_status study_measure(struct study *study, struct point *point, const struct runner *runner);

#endif
