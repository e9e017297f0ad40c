/* Charts, drawn by gnuplot. Strings are quoted, so any may be a user's text. */
#ifndef MILU_APPS_LAB_PAGE_CHART_H
#define MILU_APPS_LAB_PAGE_CHART_H

#include <stddef.h>

#include "base/context.h"

enum chart_style {
    CHART_POINTS,  /* marks joined by lines */
    CHART_MARKS,   /* marks alone */
    CHART_PATH,    /* a plain line through the points in their order */
    CHART_GUIDE,   /* a dashed line, for an ideal or a fit */
    CHART_BARS,    /* side by side, one unit of x to a group */
    CHART_STACKED, /* bars, each on top of the CHART_STACKED series before it */
    CHART_HEAT     /* unit squares, darker where `value` is larger, on a log scale */
};

/* Points that are not finite, or not positive on a log axis, are left out. */
struct chart_series {
    const char *name; /* for the key; NULL to stay out of it */
    enum chart_style style;
    int colour; /* 1 and up from the palette, -1 for grey, 0 for the next in order */
    size_t count;
    const double *x; /* NULL for 0, 1, 2, ... */
    const double *y;

    const double *low, *high;  /* optional, for CHART_POINTS: a whisker at each point */
    const double *value;       /* CHART_HEAT: a cell that is not positive is grey */
    const char *const *labels; /* optional: written in the cells, or beside the marks */
};

struct chart_axis {
    const char *label;
    bool log;
    bool from_zero;           /* bars always start there */
    size_t ticks;             /* 0 leaves them to gnuplot */
    const double *at;         /* NULL for 0, 1, 2, ... */
    const char *const *names; /* NULL for the numbers themselves */
};

struct chart {
    const char *name; /* of its files, when it is exported */
    const char *title;
    struct chart_axis x, y;
    bool same_scale; /* a unit is as long on both axes, as an orbit needs */
    size_t series_count;
    const struct chart_series *series;
};

enum picture_format { PICTURE_SVG, PICTURE_PNG };

/* A whole file, with a zero after it. */
struct picture {
    char *data;
    size_t bytes;
};

/* Sets picture->data for the caller to free, or to NULL if there is no point to draw. MILU_DEVICE
 * if gnuplot is not installed, MILU_IO if it fails. `number` keeps the ids of one page's charts
 * apart.
 */
milu_status chart_draw(struct context *context, struct picture *picture, const struct chart *chart,
                       enum picture_format format, int number);

#endif
