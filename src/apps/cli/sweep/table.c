/* A sweep as a table for the terminal. */
#include <string.h>

#include "apps/cli/sweep/file.h"

static struct count_text shape_text(const struct point *point, uint64_t count) {
    return count || point_is_on_cpu(point) ? sweep_count_text(count) : (struct count_text){"auto"};
}

void sweep_write_table(FILE *stream, const struct sweep *sweep) {
    int width = (int)strlen("device");
    for (size_t i = 0; i < sweep->count; i++)
        width = (int)fmax(width, (double)strlen(sweep->points[i].device));
#define ROW "%-*s %9s %7s %5s %6s %5s %11s %6s %8s %10s  %s"
    fprintf(stream, ROW "\n", width, "device", "size", "threads", "ranks", "grid", "block",
            "median", "spread", "speed-up", "efficiency", "status");
    for (const struct point *point = sweep->points; point < sweep->points + sweep->count; point++) {
        fprintf(stream, ROW, width, point->device, count_short(point->size).text,
                sweep_count_text(point->threads).text,
                sweep_count_text(point->mpi ? point->ranks : 0).text,
                shape_text(point, point->grid).text, shape_text(point, point->block).text,
                sweep_time_text(point->median).text, point_spread_text(point).text,
                sweep_ratio_text(point->speedup).text, sweep_percent_text(point->efficiency).text,
                point_status_name(point->status));
        fprintf(stream, "%s%s\n", point->note[0] ? ": " : "", point->note);
    }
    EACH_SKIPPED_POINT(point, sweep) {
        fprintf(stream, "skipped %s: %s\n", point_name(point).text, point->note);
    }
}
