/* Time against size for one sweep, and error against terms for all of them. */
#include <string.h>

#include "apps/lab/report/parts.h"
#include "apps/lab/sweep/fit.h"

/* Below this, an error is the rounding of doubles and not the method's. */
static const double rounding_error = 1e-15;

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

void report_sizes(struct page *page, const struct sweep *sweep) {
    uint64_t largest = sweep_size_up_to(sweep, UINT64_MAX);
    const struct point *best = sweep_fastest(sweep, largest);
    if (!best)
        return;
    struct curve curves[CURVES_MAX];
    struct chart_series series[CURVES_MAX];
    gather_times(page, curves, sweep, best);
    if (curves->count < 2)
        return;
    size_t count = 1, last = curves->count - 1;
    EACH_POINT(point, sweep) {
        if (point->size == largest && point != best && count < CURVES_MAX) {
            gather_times(page, &curves[count], sweep, point);
            count += curves[count].count > 1;
        }
    }
    page_subheading(page, "%s", SAY("Time against size", "耗时与规模"));
    page_item(page,
              SAY("Between the two largest sizes, the time of the fastest setup (%s) goes as "
                  "n^%.2f.",
                  "在最大的两个规模之间，最快配置（%s）的耗时与 n^%.2f 成正比。"),
              curves->name.text, fit_exponent(curves->x + last - 1, curves->y + last - 1, 2, 0));
    write_crossover(page, sweep, largest);
    for (size_t i = 0; i < count; i++)
        series[i] = curve_series(&curves[i], CHART_POINTS, 0);
    page_chart(page, &(struct chart){.title = SAY("Time against size", "耗时与规模"),
                                     .x = {.label = label_size_name(page, sweep), .log = true},
                                     .y = {.label = SAY("Seconds", "耗时（秒）"), .log = true},
                                     .series_count = count,
                                     .series = series});
}

/* An estimate has the same bits everywhere, so all sweeps of a workload make one curve. */
static void gather_errors(struct curve *found, struct curve *expected, const struct sweep *sweeps,
                          size_t count, const char *workload) {
    *found = (struct curve){.name = label_of("%s", workload)};
    *expected = (struct curve){0};
    for (const struct sweep *sweep = sweeps; sweep < sweeps + count; sweep++) {
        EACH_POINT(point, sweep) {
            if (point_is_timed(point) && point->error >= 0 && !strcmp(sweep->workload, workload)) {
                curve_add(found, (double)point->size, point->error);
                curve_add(expected, (double)point->size, point->expected_error);
            }
        }
    }
}

static void write_convergence(struct page *page, const struct curve *found,
                              const struct curve *expected) {
    size_t last = found->count - 1;
    double exponent = fit_exponent(found->x, found->y, found->count, rounding_error);
    double theory = fit_exponent(expected->x, expected->y, expected->count, 0);
    page_cell(page, "%s", found->name.text);
    page_cell(page, "%s", count_grouped((uint64_t)found->x[last]).text);
    page_cell(page, "%.2e", found->y[last]);
    page_cell(page, "%s", isnan(exponent) ? "-" : label_of("n^%.2f", exponent).text);
    page_cell(page, "%s", isnan(theory) ? "-" : label_of("n^%.2f", theory).text);
}

static void draw_errors(struct page *page, const struct curve *found, struct curve *expected,
                        size_t count) {
    struct chart_series series[2 * CURVES_MAX];
    for (size_t i = 0; i < count; i++) {
        for (size_t point = 0; point < expected[i].count; point++)
            if (expected[i].y[point] < rounding_error / 1000)
                expected[i].y[point] = NAN;
        series[i] = curve_series(&found[i], CHART_POINTS, (int)i + 1);
        series[count + i] = curve_series(&expected[i], CHART_GUIDE, -1);
    }
    series[count].name = SAY("Theory", "理论值");
    page_chart(page,
               &(struct chart){.title = SAY("Error against terms", "误差与项数"),
                               .x = {.label = SAY("Terms", "项数"), .log = true},
                               .y = {.label = SAY("Distance from π", "与 π 的偏差"), .log = true},
                               .series_count = 2 * count,
                               .series = series});
}

void report_accuracy(struct page *page, const struct sweep *sweeps, size_t count) {
    struct curve found[CURVES_MAX], expected[CURVES_MAX];
    size_t curves = 0;
    for (size_t i = 0; i < count && curves < CURVES_MAX; i++) {
        size_t first = 0;
        while (strcmp(sweeps[first].workload, sweeps[i].workload) != 0)
            first++;
        if (first < i)
            continue;
        gather_errors(&found[curves], &expected[curves], sweeps, count, sweeps[i].workload);
        curves += found[curves].count > 1 && found[curves].y[0] > rounding_error;
    }
    if (curves == 0)
        return;
    page_heading(page, "%s", SAY("Accuracy", "精度"));
    page_paragraph(page,
                   SAY("The rate is fitted to the errors above %g. Below that, the rounding of "
                       "doubles hides the method's own error.",
                       "收敛速度由大于 %g 的误差拟合得到；误差更小时，双精度舍入会掩盖方法本身的"
                       "误差。"),
                   rounding_error);
    page_table(page, SAY("Workload|>Most terms|>Error there|>Measured rate|>Rate in theory",
                         "任务|>最大项数|>对应误差|>实测收敛速度|>理论收敛速度"));
    for (size_t i = 0; i < curves; i++)
        write_convergence(page, &found[i], &expected[i]);
    draw_errors(page, found, expected, curves);
}
