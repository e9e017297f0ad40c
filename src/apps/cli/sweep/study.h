/* A study is the state of a running `milu sweep`. Its workload is the command line that it repeats.
 * A point is one choice of size, device, threads, ranks, grid and block, and is timed over several
 * runs. The results gather in a struct sweep. */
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

struct study {
    struct session *session;
    struct context *context;
    const struct option_values *options;
    struct sweep sweep;

    const struct workload_kind *kind;
    const char **words; /* the workload without its size, with room for POINT_WORDS and a NULL */
    int word_count;
    struct count_list sizes;
    bool classic; /* no workload was given */

    json_t *texts; /* owns the sweep's strings */
    bool short_of_memory;
};

/* How one run ended. `record` is NULL or the caller's to release. */
struct outcome {
    milu_status status; /* MILU_CANCELLED at the deadline too */
    char message[CONTEXT_MESSAGE_BYTES];
    json_t *record;
};

/* Formats a string that lasts as long as the study. Control characters become spaces. */
const char *study_text(struct study *study, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Joins words into one line, quoted for a shell. */
const char *study_quote(struct study *study, const char *const *words, int count);

/* Fills in the date, the command line and the machine. */
void study_describe(struct study *study);

/* Sets the kind, the words and the sizes, and refuses a workload that no point could run. */
milu_status study_read_workload(struct study *study);

/* Makes the list of points. One whose grid or block the card cannot launch is POINT_ILLEGAL. */
milu_status study_list_points(struct study *study);

/* Completes study->words for a point, and returns their count. */
int study_point_words(struct study *study, const struct point *point);

/* One run of study->words, in this process or through the launcher, of at most `seconds`. */
void study_run_here(struct study *study, struct outcome *outcome, int word_count, double seconds);
void study_run_ranks(struct study *study, struct outcome *outcome, uint64_t ranks, double seconds);

/* Parses workload words. Needs session_clear even after a failure. */
milu_status study_parse(struct session *parsed, struct context *context, const char *const *words,
                        int count);

/* Warms up, times and validates. It fails only if the whole sweep must stop. */
milu_status study_measure(struct study *study, struct point *point);

#endif
