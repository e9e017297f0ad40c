/* The parts of a report. Each writes nothing where its sweep has nothing to show. */
#ifndef MILU_APPS_LAB_REPORT_PARTS_H
#define MILU_APPS_LAB_REPORT_PARTS_H

#include "apps/lab/report/report.h"

/* Both languages stand side by side, so that the compiler checks both formats. */
#define SAY(english, chinese) (page->language == LANGUAGE_CHINESE ? (chinese) : (english))

enum { CURVES_MAX = 6, CURVE_POINTS_MAX = 128 };

struct label {
    char text[160];
};

struct label label_of(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* "cpu, 4 threads" */
struct label label_setup(const struct page *page, const struct point *point);

/* "100m terms" */
struct label label_size(const struct page *page, const struct sweep *sweep, uint64_t size);

/* "Terms", for a column or an axis. */
const char *label_size_name(const struct page *page, const struct sweep *sweep);

const char *label_status(const struct page *page, enum point_status status);

/* Points in rising order of x, each x once. */
struct curve {
    struct label name;
    size_t count;
    double x[CURVE_POINTS_MAX], y[CURVE_POINTS_MAX];
};

/* Keeps the first y of an x. Drops what does not fit. */
void curve_add(struct curve *curve, double x, double y);

struct chart_series curve_series(const struct curve *curve, enum chart_style style, int colour);

void report_table(struct page *page, const struct sweep *sweep);
void report_ranking(struct page *page, const struct sweep *sweep);
void report_scaling(struct page *page, const struct sweep *sweep);
void report_launches(struct page *page, const struct sweep *sweep);
void report_stages(struct page *page, const struct sweep *sweep);
void report_sizes(struct page *page, const struct sweep *sweep);
void report_accuracy(struct page *page, const struct sweep *sweeps, size_t count);

#endif
