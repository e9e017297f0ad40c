#include "apps/lab/chart_data.h"

static void widen(struct chart_range *range, double value) {
    *range = (struct chart_range){fmin(range->least, value), fmax(range->most, value)};
}

static bool drawable(const struct chart_axis *axis, double value) {
    return isfinite(value) && (!axis->log || value > 0);
}

size_t chart_count_style(const struct chart *chart, size_t end, enum chart_style style) {
    size_t count = 0;
    for (size_t i = 0; i < end; i++)
        count += chart->series[i].style == style;
    return count;
}

static void write_bar(FILE *script, struct chart_range *range, const struct chart *chart,
                      size_t index, size_t point, double x) {
    const struct chart_series *series = &chart->series[index];
    double width = 0.7, left = x - width / 2, base = 0;
    if (series->style == CHART_BARS) {
        width /= (double)chart_count_style(chart, chart->series_count, CHART_BARS);
        left += width * (double)chart_count_style(chart, index, CHART_BARS);
    } else {
        for (const struct chart_series *below = chart->series; below < series; below++)
            if (below->style == CHART_STACKED && point < below->count && isfinite(below->y[point]))
                base += below->y[point];
    }
    fprintf(script, " %.15g %.15g %.15g %.15g", left, left + width, base, base + series->y[point]);
    widen(range, base + series->y[point]);
}

/* A cell's colour runs from near white to a blue on which black text still reads. */
static void write_cell(FILE *script, const struct chart_series *series, size_t point,
                       struct chart_range values) {
    double value = series->value[point], span = log(values.most / values.least);
    double shade = span > 0 ? log(value / values.least) / span : 0.5;
    long colour = 0xe4e4e4;
    if (value > 0)
        colour = lround(240 - 175 * shade) << 16 | lround(247 - 97 * shade) << 8 |
                 lround(255 - 35 * shade);
    fprintf(script, " %ld", colour);
}

size_t chart_write_data(FILE *script, struct chart_range ranges[2], const struct chart *chart,
                        size_t index) {
    const struct chart_series *series = &chart->series[index];
    struct chart_range values = CHART_NO_RANGE;
    for (size_t i = 0; series->value && i < series->count; i++)
        if (series->value[i] > 0)
            widen(&values, series->value[i]);
    size_t written = 0;
    fprintf(script, "$data%zu << END\n", index);
    for (size_t i = 0; i < series->count; i++) {
        double x = series->x ? series->x[i] : (double)i, y = series->y[i];
        if (!drawable(&chart->x, x) || !drawable(&chart->y, y))
            continue;
        written++;
        widen(&ranges[0], x);
        widen(&ranges[1], y);
        fprintf(script, "%.15g %.15g", x, y);
        if (series->style == CHART_BARS || series->style == CHART_STACKED) {
            write_bar(script, &ranges[1], chart, index, i, x);
        } else if (series->value) {
            write_cell(script, series, i, values);
        } else if (series->low) {
            fprintf(script, " %.15g %.15g", series->low[i], series->high[i]);
            widen(&ranges[1], series->high[i]);
        }
        fputc('\n', script);
    }
    fputs("END\n", script);
    return written;
}
