/* A chart is written in gnuplot's language, each series as a data block and one or two plot
 * clauses, and gnuplot is run on that. */
#include "apps/lab/page/chart.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "apps/lab/page/chart_frame.h"
#include "apps/lab/page/chart_text.h"
#include "base/os/child.h"
#include "base/os/libc.h"
#include "base/utf8.h"

static const double limit_seconds = 120;

#define CHART_NO_RANGE ((struct chart_range){INFINITY, -INFINITY})

static void widen(struct chart_range *range, double value) {
    *range = (struct chart_range){fmin(range->least, value), fmax(range->most, value)};
}

static bool drawable(const struct chart_axis *axis, double value) {
    return isfinite(value) && (!axis->log || value > 0);
}

/* How many of the first `end` series have that style. */
static size_t count_style(const struct chart *chart, size_t end, enum chart_style style) {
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
        width /= (double)count_style(chart, chart->series_count, CHART_BARS);
        left += width * (double)count_style(chart, index, CHART_BARS);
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

/* Writes series `index` as $dataINDEX, and widens the ranges of x and y. Returns its points. */
static size_t write_data(FILE *script, struct chart_range ranges[2], const struct chart *chart,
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

enum { LOG_TICKS_DECADES = 3 };

/* First Okabe and Ito's colours, which colour-blind readers can tell apart; then enough for the 16
 * hex digits. */
static const char *const palette[] = {
    "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#6a3d9a",
    "#8c564b", "#9bb800", "#e7001f", "#004d40", "#ff6ec7", "#001a8c", "#00d0b0", "#806600"};
static const int marks[] = {7, 5, 9, 13, 11};

/* A mark's label stands on the side that has more room. */
static void write_labels(FILE *script, const struct chart_series *series, bool log,
                         struct chart_range range) {
    double middle = log ? sqrt(range.least * range.most) : (range.least + range.most) / 2;
    for (size_t i = 0; series->labels && i < series->count; i++) {
        double x = series->x ? series->x[i] : (double)i;
        if (!isfinite(x) || !isfinite(series->y[i]))
            continue;
        const char *side = x > middle ? "right offset -1,0" : "left offset 1,0";
        fputs("set label", script);
        chart_quote(script, series->labels[i], false);
        fprintf(script, "at %.15g,%.15g %s front noenhanced font ',12'\n", x, series->y[i],
                series->style == CHART_HEAT ? "center" : side);
    }
}

/* `margin` is the room that bars or cells need beyond their centres. */
static void write_axis(FILE *script, char name, const struct chart_axis *axis,
                       struct chart_range range, double margin) {
    fprintf(script, "set %ctics nomirror out scale 0.5,0 offset %s\n", name,
            name == 'x' ? "0,0.3" : "0.4,0");
    if (axis->log) {
        bool powers = log10(range.most / range.least) > LOG_TICKS_DECADES || range.least < 1e-3 ||
                      range.most > 1e5;
        fprintf(script, "set logscale %c\nset format %c '%s'\n", name, name,
                powers && !axis->ticks ? "10^{%L}" : "%g");
        double padding = 0.03 + 0.04 * log10(range.most / range.least);
        double low = log10(range.least) - padding, high = log10(range.most) + padding;
        if (!axis->ticks && floor(high) - ceil(low) < 1) { /* too few powers of ten to read it by */
            low = floor(low);
            high = ceil(high);
        }
        range = (struct chart_range){pow(10, low), pow(10, high)};
    } else {
        bool from_zero = axis->from_zero && range.least >= 0;
        if (from_zero)
            range.least = 0;
        if (margin == 0)
            margin = 0.05 * (range.most > range.least ? range.most - range.least
                                                      : fmax(fabs(range.most), 1));
        range = (struct chart_range){from_zero ? 0 : range.least - margin, range.most + margin};
    }
    fprintf(script, "set %crange [%.15g:%.15g]\n", name, range.least, range.most);
    if (!axis->ticks)
        return;
    fprintf(script, "set %ctics noenhanced (", name);
    for (size_t i = 0; i < axis->ticks; i++) {
        if (axis->names)
            chart_write_tick_name(script, axis->names[i]);
        fprintf(script, "%.15g%s", axis->at ? axis->at[i] : (double)i,
                i + 1 < axis->ticks ? "," : ")\n");
    }
}

static void write_clause(FILE *script, const struct chart_series *series, size_t index) {
    static const char *const styles[] = {
        [CHART_POINTS] = "using 1:2 with linespoints lw 2 ps 0.7",
        [CHART_MARKS] = "using 1:2 with points ps 0.7",
        [CHART_PATH] = "using 1:2 with lines lw 1.3",
        [CHART_GUIDE] = "using 1:2 with lines lw 2 dt 2",
        [CHART_BARS] = "using 1:2:3:4:5:6 with boxxyerror",
        [CHART_STACKED] = "using 1:2:3:4:5:6 with boxxyerror",
        [CHART_HEAT] = "using 1:2:(0.49):(0.48):3 with boxxyerror lc rgb variable"};
    size_t turn = series->colour > 0 ? (size_t)series->colour - 1 : index;
    const char *colour =
        series->colour < 0 ? "#777777" : palette[turn % (sizeof palette / sizeof *palette)];
    if (series->low)
        fprintf(script, "$data%zu with yerrorbars pt -1 lc rgb '%s' notitle, ", index, colour);
    fprintf(script, "$data%zu %s", index, styles[series->style]);
    if (series->style == CHART_POINTS || series->style == CHART_MARKS)
        fprintf(script, " pt %d", marks[turn % (sizeof marks / sizeof *marks)]);
    if (series->style != CHART_HEAT)
        fprintf(script, " lc rgb '%s'", colour);
    fputs(" title", script);
    chart_quote(script, chart_fitted(series->name, NAME_COLUMNS_MAX).text, false);
    fputs("noenhanced, ", script);
}

/* Widens the shorter range about its middle, since the plot is square. */
static void equalise(struct chart_range ranges[2]) {
    double span = fmax(ranges[0].most - ranges[0].least, ranges[1].most - ranges[1].least);
    for (int i = 0; i < 2; i++) {
        double middle = (ranges[i].least + ranges[i].most) / 2;
        ranges[i] = (struct chart_range){middle - span / 2, middle + span / 2};
    }
}

/* False if there is no point to draw. */
static bool write_script(FILE *script, const struct chart *chart, enum picture_format format,
                         int number) {
    size_t all = chart->series_count, points = 0;
    struct chart_range ranges[2] = {CHART_NO_RANGE, CHART_NO_RANGE};
    fputs("set encoding utf8\n", script);
    for (size_t i = 0; i < all; i++)
        points += write_data(script, ranges, chart, i);
    bool bars = count_style(chart, all, CHART_BARS) + count_style(chart, all, CHART_STACKED) > 0;
    bool heat_map = count_style(chart, all, CHART_HEAT) > 0;
    if (!heat_map)
        fprintf(script, "set grid %s lt 1 lc rgb '#e4e4e4'\n", bars ? "ytics" : "xtics ytics");
    if (chart->same_scale)
        equalise(ranges);
    if (points == 0)
        return false;
    chart_write_frame(script, chart, ranges[1], format, number);
    struct chart_axis y = chart->y;
    y.from_zero |= bars;
    write_axis(script, 'x', &chart->x, ranges[0], bars || heat_map ? 0.5 : 0);
    write_axis(script, 'y', &y, ranges[1], y.names ? 0.5 : 0);
    for (size_t i = 0; i < all; i++)
        write_labels(script, &chart->series[i], chart->x.log, ranges[0]);
    fputs("plot ", script);
    for (size_t i = 0; i < all; i++)
        write_clause(script, &chart->series[i], i);
    fputs("NaN notitle\n", script);
    return true;
}

static milu_status run_gnuplot(struct context *context, struct picture *picture, const char *script,
                               enum picture_format format) {
    static const char *const words[] = {"gnuplot", "--default-settings", NULL};
    struct child gnuplot;
    milu_status status = child_run(
        context, &gnuplot,
        (struct child_request){.words = words, .input = script, .limit_seconds = limit_seconds});
    if (status == MILU_OK &&
        (gnuplot.code != 0 || !strstr(gnuplot.output, format == PICTURE_SVG ? "<svg" : "PNG")))
        status = context_fail(context, MILU_IO, "gnuplot ended with code %d: %.*s", gnuplot.code,
                              utf8_prefix(gnuplot.errors, 600), gnuplot.errors);
    if (status == MILU_OK) {
        *picture = (struct picture){gnuplot.output, gnuplot.output_bytes};
        gnuplot.output = NULL;
    }
    child_clear(&gnuplot);
    return status;
}

milu_status chart_draw(struct context *context, struct picture *picture, const struct chart *chart,
                       enum picture_format format, int number) {
    *picture = (struct picture){0};
    char *script = NULL;
    size_t bytes;
    FILE *stream = open_memstream(&script, &bytes);
    bool has_points = stream && write_script(stream, chart, format, number);
    milu_status status = MILU_OK;
    if (!stream || fclose(stream) != 0)
        status = context_fail(context, MILU_NO_MEMORY, "no memory for a chart");
    else if (has_points)
        status = run_gnuplot(context, picture, script, format);
    free(script);
    return status;
}
