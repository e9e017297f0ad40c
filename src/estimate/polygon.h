/* Liu Hui's circle cutting: bounds on pi from regular polygons, starting with the hexagon. */
#ifndef MILU_ESTIMATE_POLYGON_H
#define MILU_ESTIMATE_POLYGON_H

#include "base/context.h"

enum { POLYGON_DOUBLINGS_MAX = 100000, POLYGON_TABLE_MAX = 30, POLYGON_TABLE_DECIMALS = 20 };

/* Decimal text. `lower` is half the inscribed perimeter, rounded down, and `upper` is half the
 * circumscribed one, rounded up. */
struct polygon {
    char *sides, *lower, *upper;
    uint64_t proved_decimals; /* in which the two agree */
};

struct polygons {
    int rows;
    struct polygon table[POLYGON_TABLE_MAX + 1]; /* by doublings, to POLYGON_TABLE_DECIMALS */
    struct polygon last;                         /* to about 20 decimals more than it proves */
};

/* Needs polygons_clear even after a failure. MILU_INVALID past the limit. */
milu_status polygons_init(struct context *context, struct polygons *polygons, uint64_t doublings);

void polygons_clear(struct polygons *polygons);

#endif
