/* Sweeps as one page. Every finding on it is computed from their points. */
#ifndef MILU_APPS_LAB_REPORT_REPORT_H
#define MILU_APPS_LAB_REPORT_REPORT_H

#include "apps/lab/page.h"
#include "apps/lab/sweep/sweep.h"

enum { REPORT_SWEEPS_MAX = 256 };

/* As page_init. */
milu_status report_init(struct context *context, struct page *page, const char *path,
                        enum language language);

/* Writes and commits the page. */
milu_status report_write(struct page *page, const struct sweep *sweeps, size_t count);

#endif
