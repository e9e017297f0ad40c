/* A chart is written in gnuplot's language, each series as a data block and one or two plot
 * clauses, and gnuplot is run on that. */
#include "apps/lab/page/chart.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "apps/lab/page/label.h"
#include "base/os/child.h"
#include "base/os/libc.h"
#include "base/utf8.h"
#include "base/word.h"

static const double limit_seconds = 120;

struct chart_range {
    double least, most;
};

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

/* In pixels. The width suits both a phone and a third of a desktop page. */
enum { WIDTH = 440, PLOT_HEIGHT = 240, TOP = 36, RIGHT = 18, BELOW_PLOT = 56 };
enum { KEY_ROW = 20, KEY_SAMPLE = 54, CHARACTER = 8, TICK_ROW = 32 };
enum { PNG_SCALE = 3, LOG_TICKS_DECADES = 3, NAME_COLUMNS_MAX = 46, TICK_COLUMNS_MAX = 26 };

/* First Okabe and Ito's colours, which colour-blind readers can tell apart; then enough for the 16
 * hex digits. */
static const char *const palette[] = {
    "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#6a3d9a",
    "#8c564b", "#9bb800", "#e7001f", "#004d40", "#ff6ec7", "#001a8c", "#00d0b0", "#806600"};
static const int marks[] = {7, 5, 9, 13, 11};

/* Between single quotes gnuplot expands nothing. It does read a tick's name as a format, and its
 * SVG driver passes "&#" through, which a word joiner prevents. */
static void quote(FILE *script, const char *text, bool is_format) {
    fputs(" '", script);
    for (const char *byte = text ? text : ""; *byte; byte++) {
        if (*byte == '\'' || (is_format && *byte == '%'))
            fputc(*byte, script);
        fputc((unsigned char)*byte < ' ' ? ' ' : *byte, script);
        if (byte[0] == '&' && byte[1] == '#')
            fputs("\u2060", script);
    }
    fputs("' ", script);
}

static size_t columns_of(const char *text) {
    return text ? utf8_columns(text, strlen(text)) : 0;
}

/* A name that is too wide loses its middle, since either end may tell it from the others. */
static struct label fitted(const char *text, size_t columns) {
    struct label whole = label_of("%s", text ? text : "");
    utf8_mend(whole.text);
    if (columns_of(whole.text) <= columns)
        return whole;
    size_t head = strlen(whole.text), tail = 0;
    while (utf8_columns(whole.text, head) > columns / 2)
        head = (size_t)utf8_prefix(whole.text, head - 1);
    while (columns_of(whole.text + tail) >= columns / 2 ||
           (size_t)utf8_prefix(whole.text, tail) < tail)
        tail++;
    return label_of("%.*s…%s", (int)head, whole.text, whole.text + tail);
}

/* A wide name goes on two lines, which part at a comma if it has one early enough. */
static void write_tick_name(FILE *script, const char *name) {
    size_t first = 0;
    for (size_t i = 0; columns_of(name) > TICK_COLUMNS_MAX && name[i]; i++) {
        size_t comma = name[i] == ',' && name[i + 1] == ' ' ? 1
                       : strncmp(name + i, "，", 3)         ? 0
                                                            : 3;
        if (comma && utf8_columns(name, i + comma) <= TICK_COLUMNS_MAX)
            first = i + comma;
    }
    if (first) {
        quote(script, fitted(label_of("%.*s", (int)first, name).text, TICK_COLUMNS_MAX).text, true);
        fputs(". \"\\n\" .", script);
    }
    quote(script, fitted(name + first + (name[first] == ' '), TICK_COLUMNS_MAX).text, true);
}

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
        quote(script, series->labels[i], false);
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
            write_tick_name(script, axis->names[i]);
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
    quote(script, fitted(series->name, NAME_COLUMNS_MAX).text, false);
    fputs("noenhanced, ", script);
}

/* gnuplot only guesses how wide text is, so the margins and the key are placed here. */
struct frame {
    size_t left, plot_height, key_rows, key_height, height;
};

/* About how wide the names or the numbers on the y axis are. */
static size_t tick_columns_of(const struct chart_axis *axis, struct chart_range range) {
    size_t widest = 1;
    for (size_t i = 0; axis->names && i < axis->ticks; i++)
        widest = word_max(widest, columns_of(axis->names[i]));
    if (axis->names || axis->log)
        return axis->names ? widest : 6;
    double size = fmax(fabs(range.least), fabs(range.most));
    double step =
        (axis->from_zero || range.most == range.least ? size : range.most - range.least) / 10;
    double decimals = step > 0 && step < 1 ? 1 + ceil(-log10(step)) : 0;
    return (size_t)fmin(9, (range.least < 0) + 1 + floor(log10(fmax(1.1 * size, 1))) + decimals);
}

static struct frame frame_of(const struct chart *chart, struct chart_range y) {
    size_t named = 0, name_columns = 1, tick_columns = tick_columns_of(&chart->y, y);
    for (size_t i = 0; i < chart->series_count; i++) {
        named += chart->series[i].name != NULL;
        name_columns = word_max(name_columns, columns_of(chart->series[i].name));
    }
    size_t key_columns =
        word_max(1, (WIDTH - RIGHT) / (KEY_SAMPLE + name_columns * (CHARACTER + 1)));
    struct frame frame = {.left = word_min(tick_columns, TICK_COLUMNS_MAX) * CHARACTER + 20 +
                                  (chart->y.label ? KEY_ROW : 0),
                          .key_rows = ceil_div(named, key_columns)};
    size_t tick_row = tick_columns > TICK_COLUMNS_MAX ? TICK_ROW + KEY_ROW : TICK_ROW;
    frame.plot_height = chart->same_scale ? WIDTH - frame.left - RIGHT
                        : chart->y.names  ? word_max(chart->y.ticks, 4) * tick_row
                                          : PLOT_HEIGHT;
    frame.key_height = named ? frame.key_rows * (KEY_ROW + 1) + 10 : 0;
    frame.height = TOP + frame.plot_height + BELOW_PLOT + frame.key_height;
    return frame;
}

static void write_frame(FILE *script, const struct chart *chart, struct frame frame,
                        enum picture_format format, int number) {
    double height = (double)frame.height;
    if (format == PICTURE_SVG)
        fprintf(script, "set terminal svg size %d,%zu dynamic name 'chart%d'", WIDTH, frame.height,
                number);
    else /* cairo's sizes of fonts are in points, which are 4/3 of a pixel */
        fprintf(script,
                "set terminal pngcairo size %d,%zu fontscale %g linewidth %d pointscale %d "
                "dashlength 0.4",
                PNG_SCALE * WIDTH, PNG_SCALE * frame.height, 0.75 * PNG_SCALE, PNG_SCALE,
                PNG_SCALE);
    fprintf(
        script,
        " enhanced font 'sans-serif,14' background 'white'\n"
        "set margins screen %g, screen %g, screen %g, screen %g\n"
        "set border 3 lc rgb '#555555'\nset style fill solid noborder\nset errorbars 0.6\n"
        "set key at screen 0.02,%g left top vertical maxrows %zu Left reverse samplen 2 width 1\n",
        (double)frame.left / WIDTH, 1 - (double)RIGHT / WIDTH,
        (double)(frame.key_height + BELOW_PLOT) / height, 1 - TOP / height,
        ((double)frame.key_height - 4) / height, (size_t)word_max(frame.key_rows, 1));
    fputs("set label", script);
    quote(script, fitted(chart->title, NAME_COLUMNS_MAX + 2).text, false);
    fprintf(script, "at screen 0.5,%g center noenhanced font ',15'\nset label",
            1 - TOP * 0.4 / height);
    quote(script, chart->x.label, false);
    fprintf(script, "at graph 0.5, screen %g center noenhanced\nset label",
            ((double)frame.key_height + 12) / height);
    quote(script, chart->y.label, false);
    fprintf(script, "at screen %g, graph 0.5 center rotate by 90 noenhanced\n", 13.0 / WIDTH);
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
    write_frame(script, chart, frame_of(chart, ranges[1]), format, number);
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
