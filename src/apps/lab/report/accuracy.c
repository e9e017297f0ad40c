/* Error against terms, for all the estimates of a report. */
#include <string.h>

#include "apps/lab/report/parts.h"
#include "apps/lab/sweep/fit.h"

/* Below this, an error is the rounding of doubles and not the method's. */
static const double rounding_error = 1e-15;

/* An estimate has the same bits everywhere, so all sweeps of a workload make one curve. */
static void gather_errors(const struct page *page, struct curve *found, struct curve *expected,
                          const struct sweep *sweeps, size_t count, const char *workload) {
    *found = (struct curve){.name = label_of("%s", label_method(page, workload))};
    *expected = (struct curve){0};
    for (const struct sweep *sweep = sweeps; sweep < sweeps + count; sweep++) {
        EACH_POINT(point, sweep) {
            if (point_is_timed(point) && point->error >= 0 && point->model != MODEL_PROGRAM &&
                !strcmp(sweep->workload, workload)) {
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
    cell_count(page, (uint64_t)found->x[last]);
    cell_error(page, found->y[last]);
    page_number(page, exponent, isnan(exponent) ? "-" : label_of("n^%.2f", exponent).text);
    page_number(page, theory, isnan(theory) ? "-" : label_of("n^%.2f", theory).text);
}

static void draw_errors(struct page *page, const struct curve *found, struct curve *expected,
                        size_t count) {
    struct chart_series series[2 * CURVES_MAX];
    for (size_t i = 0; i < count; i++) {
        for (size_t point = 0; point < expected[i].count; point++)
            if (expected[i].y[point] < rounding_error / 1000)
                expected[i].y[point] = NAN;
        series[i] = curve_series(&found[i], CHART_POINTS, page_colour(page, found[i].name.text));
        series[count + i] = curve_series(&expected[i], CHART_GUIDE, -1);
    }
    series[count].name = SAY("Theory", "理论值");
    page_chart(page,
               &(struct chart){.name = "convergence",
                               .title = SAY("Error against terms", "误差与项数"),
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
        gather_errors(page, &found[curves], &expected[curves], sweeps, count, sweeps[i].workload);
        curves += found[curves].count > 1 && found[curves].y[0] > rounding_error;
    }
    if (curves == 0)
        return;
    page_heading(page, "%s", SAY("Convergence", "收敛性"));
    page_paragraph(page,
                   SAY("The rate is fitted to the errors above %g. Below that, the rounding of "
                       "doubles hides the method's own error.",
                       "收敛速度由大于 %g 的误差拟合得到；误差更小时，双精度舍入会掩盖方法本身的"
                       "误差。"),
                   rounding_error);
    page_table(page, "convergence",
               SAY("Method|>Most terms|>Error there|>Measured rate|>Rate in theory",
                   "方法|>最大项数|>对应误差|>实测收敛速度|>理论收敛速度"));
    for (size_t i = 0; i < curves; i++)
        write_convergence(page, &found[i], &expected[i]);
    draw_errors(page, found, expected, curves);
}
