/* What surrounds a plot: the canvas, the margins, the titles and the key. gnuplot only guesses how
 * wide text is, so they are placed here. */
#ifndef MILU_APPS_LAB_PAGE_CHART_FRAME_H
#define MILU_APPS_LAB_PAGE_CHART_FRAME_H

#include <stdio.h>

#include "apps/lab/page/chart.h"

struct chart_range {
    double least, most;
};

/* `y` is the range of the points. The rest is as for chart_draw. */
void chart_write_frame(FILE *script, const struct chart *chart, struct chart_range y,
                       enum picture_format format, int number);

#endif
