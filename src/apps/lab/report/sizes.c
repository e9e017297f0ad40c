/* Time against size, for each setup that has several sizes. */
#include <string.h>

#include "apps/lab/report/parts.h"
#include "apps/lab/sweep/fit.h"

static void gather_times(const struct page *page, struct curve *curve, const struct sweep *sweep,
                         const struct point *setup) {
    *curve = (struct curve){.name = label_setup(page, setup)};
    EACH_POINT(point, sweep) {
        if (point_is_timed(point) && point_same_setup(point, setup))
            curve_add(curve, (double)point->size, point->median);
    }
}

/* Says from which size on the winner of the largest one stays ahead of the CPU. */
static void write_crossover(struct page *page, const struct sweep *sweep, uint64_t largest) {
    uint64_t from = 0, size = largest;
    while (size && sweep_cpu_baseline(sweep, size) &&
           !point_is_on_cpu(sweep_fastest(sweep, size))) {
        from = size;
        size = sweep_size_up_to(sweep, size - 1);
    }
    if (from && size && sweep_cpu_baseline(sweep, size))
        page_item(page,
                  SAY("The CPU is still the fastest at %s; from %s on, %s is.",
                      "%s时仍是 CPU 最快；从 %s起，%s 更快。"),
                  label_size(page, sweep, size).text, label_size(page, sweep, from).text,
                  sweep_fastest(sweep, from)->device);
}

struct size_curves {
    size_t count;
    const struct point *setups[CURVES_MAX];
    struct curve curves[CURVES_MAX];
};

/* Takes a setup once, by its largest point. */
static void add_setup(const struct page *page, struct size_curves *all, const struct sweep *sweep,
                      const struct point *point) {
    bool wanted = all->count < CURVES_MAX && point_is_timed(point);
    for (size_t i = 0; wanted && i < all->count; i++)
        wanted = !point_same_setup(point, all->setups[i]);
    if (!wanted)
        return;
    struct curve *curve = &all->curves[all->count];
    gather_times(page, curve, sweep, point);
    all->setups[all->count] = point;
    all->count += curve->count > 1 && curve->x[curve->count - 1] <= (double)point->size;
}

void report_sizes(struct page *page, const struct sweep *sweep) {
    uint64_t largest = sweep_size_up_to(sweep, UINT64_MAX);
    const struct point *best = sweep_fastest(sweep, largest);
    if (!best)
        return;
    /* Not all may fit, so the fastest of each device and machine comes first. */
    struct size_curves all = {0};
    bool one_origin = true;
    add_setup(page, &all, sweep, best);
    for (int leaders_only = 1; leaders_only >= 0; leaders_only--) {
        EACH_POINT(point, sweep) {
            one_origin &= strcmp(point->origin, best->origin) == 0;
            if (!leaders_only || sweep_leads_its_kind(sweep, point))
                add_setup(page, &all, sweep, point);
        }
    }
    if (all.count == 0)
        return;
    page_subheading(page, "%s", SAY("Time against size", "耗时与规模"));
    size_t from = all.curves->count - 2;
    if (all.setups[0] == best)
        page_item(page,
                  SAY("Between the two largest sizes, the time of the fastest setup (%s) goes as "
                      "n^%.2f.",
                      "在最大的两个规模之间，最快配置（%s）的耗时与 n^%.2f 成正比。"),
                  all.curves->name.text,
                  fit_exponent(all.curves->x + from, all.curves->y + from, 2, 0));
    if (one_origin)
        write_crossover(page, sweep, largest);
    struct chart_series series[CURVES_MAX];
    for (size_t i = 0; i < all.count; i++)
        series[i] =
            curve_series(&all.curves[i], CHART_POINTS, colour_of_setup(page, all.setups[i]));
    page_chart(page, &(struct chart){.name = "time-against-size",
                                     .title = SAY("Time against size", "耗时与规模"),
                                     .x = {.label = label_size_name(page, sweep), .log = true},
                                     .y = {.label = SAY("Seconds", "耗时（秒）"), .log = true},
                                     .series_count = all.count,
                                     .series = series});
}
