/* The points of a series as a data block for gnuplot. */
#ifndef MILU_APPS_LAB_CHART_DATA_H
#define MILU_APPS_LAB_CHART_DATA_H

#include <math.h>

#include "apps/lab/chart.h"

struct chart_range {
    double least, most;
};

#define CHART_NO_RANGE ((struct chart_range){INFINITY, -INFINITY})

/* How many of the first `end` series have that style. */
size_t chart_count_style(const struct chart *chart, size_t end, enum chart_style style);

/* Writes series `index` as $dataINDEX, and widens the ranges of x and y. Returns its points. */
size_t chart_write_data(FILE *script, struct chart_range ranges[2], const struct chart *chart,
                        size_t index);

#endif
