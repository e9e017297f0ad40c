/* The charts and tables of a page as files of their own, for a report that is written elsewhere.
 * A name is the program's own, never a user's text. Its second use gets "-2", and so on. */
#ifndef MILU_APPS_LAB_PAGE_EXPORT_H
#define MILU_APPS_LAB_PAGE_EXPORT_H

#include "apps/lab/page/chart.h"
#include "apps/lab/page/names.h"
#include "apps/lab/page/table.h"

struct export {
    struct context *context;
    const char *folder; /* NULL exports nothing */
    bool made_folder;
    struct names tables, charts;
};

/* Makes the folder, and tries whether it can be written to. Needs export_clear even after a
 * failure. */
milu_status export_init(struct context *context, struct export *export, const char *folder);

/* As NAME.md, NAME.tex and NAME.csv. */
milu_status export_table(struct export *export, const struct table *table, const char *name);

/* As NAME.svg, which has been drawn already, and NAME.png. */
milu_status export_chart(struct export *export, const struct chart *chart,
                         const struct picture *svg);

/* Removes the folder if it was made here and stayed empty. */
void export_clear(struct export *export);

#endif
