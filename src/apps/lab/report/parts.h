/* The parts of a report. Each writes nothing where its sweep has nothing to show. */
#ifndef MILU_APPS_LAB_REPORT_PARTS_H
#define MILU_APPS_LAB_REPORT_PARTS_H

#include "apps/lab/report/report.h"

enum { CURVES_MAX = 8, CURVE_POINTS_MAX = 128 };

/* A chart's name and title, where its caller chooses them. */
struct caption {
    struct label name, title;
};

/* "OpenMP" or "Program 2" in a lab, and otherwise the device. */
struct label label_model(const struct page *page, const struct point *point);

/* `label`, with the point's origin after it if it has one. */
struct label label_with_origin(const struct page *page, struct label label,
                               const struct point *point);

/* "cpu, 4 threads" */
struct label label_setup(const struct page *page, const struct point *point);

/* "Midpoint rule" for "estimate midpoint". Any other workload stays as it is. */
const char *label_method(const struct page *page, const char *workload);

/* "100m terms" */
struct label label_size(const struct page *page, const struct sweep *sweep, uint64_t size);

/* "Terms", for a column or an axis. */
const char *label_size_name(const struct page *page, const struct sweep *sweep);

const char *label_status(const struct page *page, enum point_status status);

/* The colour of a point's setup. In a lab, all the setups of a model share one. */
int colour_of_setup(struct page *page, const struct point *point);

/* Cells of a table, with "-" for what is not known. */
void cell_count(struct page *page, uint64_t count);
void cell_time(struct page *page, double seconds);
void cell_ratio(struct page *page, double ratio);
void cell_percent(struct page *page, double share);
void cell_error(struct page *page, double error);
void cell_spread(struct page *page, const struct point *point);
void cell_status(struct page *page, enum point_status status);

/* Points in rising order of x, each x once. */
struct curve {
    struct label name;
    size_t count;
    double x[CURVE_POINTS_MAX], y[CURVE_POINTS_MAX];
};

/* Keeps the first y of an x. Drops what does not fit. */
void curve_add(struct curve *curve, double x, double y);

struct chart_series curve_series(const struct curve *curve, enum chart_style style, int colour);

/* The machine and the version of milu, as a list of facts. */
void report_machine(struct page *page, const struct sweep *sweep);

void report_table(struct page *page, const struct sweep *sweep);

/* An item for a point that has no time, or a doubtful one. `where` names the point. */
void report_remark(struct page *page, const struct sweep *sweep, const struct point *point,
                   const char *where);

void report_ranking(struct page *page, const struct sweep *sweep);

/* The chart of that part: the time and the speed-up of the points of one size. With `leaders_only`,
 * or too many points, it has the baseline and the fastest point of each kind. */
void report_draw_times(struct page *page, const struct sweep *sweep, uint64_t size,
                       struct caption caption, bool leaders_only);

/* Writes its subheading only if `titled`. */
void report_launches(struct page *page, const struct sweep *sweep, bool titled);

void report_stages(struct page *page, const struct sweep *sweep);
void report_sizes(struct page *page, const struct sweep *sweep);

/* These have headings of their own. `name` is what to call the machine of the bench. */
milu_status report_references(struct page *page, const struct sweep *bench, const char *name,
                              struct sweep_list references);
void report_accuracy(struct page *page, const struct sweep *sweeps, size_t count);

#endif
