/* A sweep while it is being measured. */
#ifndef MILU_APPS_CLI_SWEEP_STUDY_H
#define MILU_APPS_CLI_SWEEP_STUDY_H

#include "apps/cli/session.h"
#include "apps/lab/sweep/sweep.h"

/* The words that a point adds to the workload's: its size, device, threads, grid and block. */
enum { POINT_WORDS = 10 };

struct workload_kind {
    milu_status (*check)(struct session *session); /* the arguments, and records the size */
    const char *size_option;                       /* NULL if the size is the operand */
    const char *size_key;
    const char *result_key; /* what every run of a size must agree on; NULL if `ok` tells */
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

/* A copy that lasts as long as the study. */
const char *study_text(struct study *study, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Words as a shell would need them. */
const char *study_quote(struct study *study, const char *const *words, int count);

/* Fills in the date, the command line and the machine. */
void study_describe(struct study *study);

/* Sets the kind, the words and the sizes, and refuses a workload that no point could run. */
milu_status study_read_workload(struct study *study);

/* Makes the list of points. Those that are illegal are marked already. */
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
