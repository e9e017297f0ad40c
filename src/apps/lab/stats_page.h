/* The body of the page that `milu stats --report` writes. */
#ifndef MILU_APPS_LAB_STATS_PAGE_H
#define MILU_APPS_LAB_STATS_PAGE_H

#include "apps/lab/page/page.h"
#include "digitfile/layout.h"
#include "digitfile/stats.h"

milu_status stats_page_write(struct page *page, const struct stats *stats, const char *file,
                             const struct layout *layout);

#endif
