#include "apps/lab/sweep/comparison.h"

#include <stdlib.h>
#include <string.h>

static void add_point(struct comparison *comparison, const struct sweep *source,
                      const struct point *point, const char *origin) {
    if (!point_is_timed(point) || comparison->joint.count == SWEEP_POINTS_MAX)
        return;
    struct point *copy = &comparison->points[comparison->joint.count++];
    *copy = *point;
    copy->origin = origin;
    for (size_t i = 0; i < comparison->row_count; i++)
        if (point_same_setup(copy, comparison->rows[i].setup))
            return;
    comparison->rows[comparison->row_count++] =
        (struct comparison_row){.source = source, .setup = copy, .speed = NAN};
}

static void add_bench(struct comparison *comparison, const struct sweep *bench,
                      const struct point *best, const char *name) {
    for (int is_best = 1; is_best >= 0; is_best--) {
        EACH_POINT(point, bench) {
            if (point_same_setup(point, best) == is_best)
                add_point(comparison, bench, point, name);
        }
    }
}

/* A card's description is its name, and then its size in brackets. */
static void add_reference(struct comparison *comparison, const struct sweep *reference,
                          struct label *card_name) {
    const char *card = reference->machine.gpu, *bracket = strstr(card, " (");
    *card_name = label_of("%.*s", (int)(bracket ? (size_t)(bracket - card) : strlen(card)), card);
    EACH_POINT(point, reference) {
        add_point(comparison, reference, point,
                  point_is_on_cpu(point) ? reference->machine.cpu : card_name->text);
    }
}

/* Adds the sweep's sizes from the largest down, while there is room. */
static void add_sizes(struct comparison *comparison, const struct sweep *sweep) {
    uint64_t *sizes = comparison->sizes;
    for (uint64_t size = sweep_size_up_to(sweep, UINT64_MAX);
         size && comparison->size_count < COMPARISON_SIZES_MAX;
         size = sweep_size_up_to(sweep, size - 1)) {
        size_t at = 0;
        while (at < comparison->size_count && sizes[at] < size)
            at++;
        if (at < comparison->size_count && sizes[at] == size)
            continue;
        memmove(sizes + at + 1, sizes + at, (comparison->size_count++ - at) * sizeof size);
        sizes[at] = size;
    }
}

static void find_speed(const struct comparison *comparison, struct comparison_row *row) {
    EACH_POINT(point, &comparison->joint) {
        if (point->size <= row->speed_size || !point_same_setup(point, row->setup))
            continue;
        double first = comparison_seconds(comparison, comparison->rows, point->size);
        if (!isnan(first)) {
            row->speed = first / point->median;
            row->speed_size = point->size;
        }
    }
}

milu_status comparison_new(struct context *context, struct comparison **result,
                           const struct sweep *bench, const char *name,
                           struct sweep_list references) {
    struct comparison *comparison = *result = calloc(1, sizeof *comparison);
    if (!comparison)
        return context_fail(context, MILU_NO_MEMORY, "no memory for the reference machines");
    comparison->joint = (struct sweep){.workload = bench->workload, .points = comparison->points};
    const struct point *best = sweep_fastest(bench, sweep_size_up_to(bench, UINT64_MAX));
    if (!best)
        return MILU_OK;
    add_bench(comparison, bench, best, name);
    for (size_t i = 0; i < references.count; i++)
        add_reference(comparison, &references.sweeps[i], &comparison->card_names[i]);
    sweep_compare(&comparison->joint);
    add_sizes(comparison, bench);
    add_sizes(comparison, &comparison->joint);
    for (size_t i = 0; i < comparison->row_count; i++)
        find_speed(comparison, &comparison->rows[i]);
    return MILU_OK;
}

double comparison_seconds(const struct comparison *comparison, const struct comparison_row *row,
                          uint64_t size) {
    EACH_POINT(point, &comparison->joint) {
        if (point->size == size && point_same_setup(point, row->setup))
            return point->median;
    }
    return NAN;
}
