/* --plan, with --time and --as-if: what a job would need, and how long it would take. */
#ifndef MILU_APPS_CLI_PLAN_REPORT_H
#define MILU_APPS_CLI_PLAN_REPORT_H

#include "apps/cli/session.h"
#include "run/duration.h"
#include "sum/sum.h"

/* Refuses the options that mean nothing without --plan. */
milu_status plan_check_options(struct session *session);

/* The three steps of a plan for digits. The first is digits_plan, for the machine that the options
 * describe. The second records the answer and returns the command's status; a plan that does not
 * fit is printed too. The third adds the estimate, if --time asks for it. */
milu_status plan_digits(struct session *session, struct plan_needs *needs,
                        const struct digits_request *request);
milu_status plan_record(struct session *session, const struct digits_request *request,
                        const struct plan_needs *needs, milu_status status);
milu_status plan_time(struct session *session, const struct digits_request *request,
                      const struct plan_needs *needs);

/* Whether the first step has filled in the needs, be they too much. */
static inline bool plan_is_answer(milu_status status) {
    return status == MILU_OK || status == MILU_NO_MEMORY;
}

/* For a job of digit extraction that takes as long as `times` of this one, of which a share is
 * `done` already. It follows sum_start. */
milu_status plan_extraction(struct session *session, const struct sum_job *job, double times,
                            double done);

/* Says so where the machine has less than --memory or --gpu-memory allows, and that matters. */
void plan_warn_of_limits(struct session *session, const struct plan_needs *needs);

/* Records the parts of an estimate, and the time for the share that is not `done`. */
void plan_record_duration(struct record *record, const struct duration *duration, double done);

/* Prints one row of a plan, and then all the rows that these calls have recorded. */
void plan_print_row(const char *label, const char *format, ...) PRINTF_LIKE(2, 3);
void plan_print(const struct session *session);

#endif
