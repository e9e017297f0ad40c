/* Sweeps as one page. Every finding on it is computed from their points. */
#ifndef MILU_APPS_LAB_REPORT_REPORT_H
#define MILU_APPS_LAB_REPORT_REPORT_H

#include "apps/lab/page/page.h"
#include "apps/lab/sweep/sweep.h"

/* Writes and commits the page. `title` and `author` may be NULL. There are up to SWEEPS_MAX sweeps.
 * Each that is a bench is set beside the references. */
milu_status report_write(struct page *page, const char *title, const char *author,
                         const struct sweep *sweeps, size_t count, struct sweep_list references);

#endif
