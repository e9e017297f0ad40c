/* A chart in gnuplot's language. Each series becomes a data block and one or two plot clauses. */
#include "apps/lab/chart_data.h"

/* The width suits both a phone and half a desktop page. */
enum { WIDTH = 460, HEIGHT = 350, KEY_ROW_HEIGHT = 21, LOG_TICKS_DECADES = 3 };

/* Okabe and Ito's colours, which colour-blind readers can tell apart. */
static const char *const palette[] = {"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                      "#e69f00", "#56b4e9", "#000000"};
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
    fprintf(script, "set %clabel", name);
    quote(script, axis->label, false);
    fprintf(script, "noenhanced offset %s\nset %ctics nomirror out scale 0.5,0\n",
            name == 'x' ? "0,0.4" : "0.8,0", name);
    if (axis->log) {
        bool powers = log10(range.most / range.least) > LOG_TICKS_DECADES || range.least < 1e-3 ||
                      range.most > 1e5;
        fprintf(script, "set logscale %c\nset format %c '%s'\n", name, name,
                powers && !axis->ticks ? "10^{%L}" : "%g");
        double room = 0.03 + 0.04 * log10(range.most / range.least);
        double low = log10(range.least) - room, high = log10(range.most) + room;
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
            quote(script, axis->names[i], true);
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
    quote(script, series->name, false);
    fputs("noenhanced, ", script);
}

bool chart_script(FILE *script, const struct chart *chart, int number) {
    size_t all = chart->series_count, points = 0, named = 0;
    struct chart_range ranges[2] = {CHART_NO_RANGE, CHART_NO_RANGE};
    fputs("set encoding utf8\n", script);
    for (size_t i = 0; i < all; i++) {
        points += chart_write_data(script, ranges, chart, i);
        named += chart->series[i].name != NULL;
    }
    bool bars =
        chart_count_style(chart, all, CHART_BARS) + chart_count_style(chart, all, CHART_STACKED) >
        0;
    bool heat = chart_count_style(chart, all, CHART_HEAT) > 0;
    fprintf(script,
            "set terminal svg size %d,%zu dynamic enhanced font 'sans-serif,14' background 'white' "
            "name 'chart%d'\n"
            "set border 3 lc rgb '#555555'\nset style fill solid noborder\nset errorbars 0.6\n"
            "set key below vertical maxcols 1 maxrows %zu left Left reverse samplen 2\nset title",
            WIDTH, HEIGHT + named * KEY_ROW_HEIGHT, number, named + 1);
    quote(script, chart->title, false);
    fputs("noenhanced font ',15'\nset rmargin 2.5\n", script);
    if (!heat)
        fprintf(script, "set grid %s lt 1 lc rgb '#e4e4e4'\n", bars ? "ytics" : "xtics ytics");
    if (chart->same_scale)
        fputs("set size ratio -1\n", script);
    struct chart_axis y = chart->y;
    y.from_zero |= bars;
    write_axis(script, 'x', &chart->x, ranges[0], bars || heat ? 0.5 : 0);
    write_axis(script, 'y', &y, ranges[1], heat ? 0.5 : 0);
    for (size_t i = 0; i < all; i++)
        write_labels(script, &chart->series[i], chart->x.log, ranges[0]);
    fputs("plot ", script);
    for (size_t i = 0; i < all; i++)
        write_clause(script, &chart->series[i], i);
    fputs("NaN notitle\n", script);
    return points > 0;
}
