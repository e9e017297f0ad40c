/* The record of `milu kernel`, and the text and the page that are made from it. */
#ifndef MILU_APPS_CLI_KERNEL_RECORD_H
#define MILU_APPS_CLI_KERNEL_RECORD_H

#include "apps/cli/session.h"
#include "apps/lab/kernel/orbits.h"

/* The value of `reference` where the whole run was repeated serially. */
#define REFERENCE_SERIAL "a serial run"

/* Records the times of allocating, copying and the kernel, and the grid and block. */
void kernel_record_stages(struct record *record, const struct sum_seconds *seconds);

/* Records billions of bytes or operations a second, unless `amount` is 0. */
void kernel_record_rate(struct record *record, const char *key, double amount, double seconds);

/* Records `ok` and the value, and does what --print asks. MILU_WRONG if the result is not ok. */
milu_status kernel_record_result(struct session *session, const struct kernel_result *result);

void kernel_print(const struct session *session);
void kernel_summarize(const struct session *session);

milu_status kernel_report(struct page *page, const struct session *session,
                          const struct orbits *orbits);

#endif
