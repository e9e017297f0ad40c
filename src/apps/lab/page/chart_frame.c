#include "apps/lab/page/chart_frame.h"

#include <math.h>

#include "apps/lab/page/chart_text.h"
#include "base/word.h"

/* In pixels. The width suits both a phone and a third of a desktop page. */
enum { WIDTH = 440, PLOT_HEIGHT = 240, TOP = 36, RIGHT = 18, BELOW_PLOT = 56 };
enum { KEY_ROW = 20, KEY_SAMPLE = 54, CHARACTER = 8, TICK_ROW = 32 };

enum { PNG_SCALE = 3 };

struct frame {
    size_t left, plot_height, key_rows, key_height, height;
};

/* About how wide the names or the numbers on the y axis are. */
static size_t tick_columns_of(const struct chart_axis *axis, struct chart_range range) {
    size_t widest = 1;
    for (size_t i = 0; axis->names && i < axis->ticks; i++)
        widest = word_max(widest, chart_columns(axis->names[i]));
    if (axis->names || axis->log)
        return axis->names ? widest : 6;
    double size = fmax(fabs(range.least), fabs(range.most));
    double step =
        (axis->from_zero || range.most == range.least ? size : range.most - range.least) / 10;
    double decimals = step > 0 && step < 1 ? 1 + ceil(-log10(step)) : 0;
    return (size_t)fmin(9, (range.least < 0) + 1 + floor(log10(fmax(1.1 * size, 1))) + decimals);
}

/* The pixels that the names on the y axis need beyond their columns. Capitals are wider than
 * CHARACTER, which shows in a name such as that of a GPU. */
static size_t room_for_capitals(const struct chart_axis *axis) {
    enum { CAPITAL_EXTRA = 2 };
    size_t most = 0;
    for (size_t i = 0; axis->names && i < axis->ticks; i++) {
        size_t capitals = 0;
        for (const char *byte = axis->names[i]; *byte; byte++)
            capitals += *byte >= 'A' && *byte <= 'Z';
        most = word_max(most, capitals);
    }
    return word_min(most, TICK_COLUMNS_MAX) * CAPITAL_EXTRA;
}

static struct frame frame_of(const struct chart *chart, struct chart_range y) {
    size_t named = 0, name_columns = 1, tick_columns = tick_columns_of(&chart->y, y);
    for (size_t i = 0; i < chart->series_count; i++) {
        named += chart->series[i].name != NULL;
        name_columns = word_max(name_columns, chart_columns(chart->series[i].name));
    }
    size_t key_columns =
        word_max(1, (WIDTH - RIGHT) / (KEY_SAMPLE + name_columns * (CHARACTER + 1)));
    struct frame frame = {.left = word_min(tick_columns, TICK_COLUMNS_MAX) * CHARACTER + 20 +
                                  room_for_capitals(&chart->y) + (chart->y.label ? KEY_ROW : 0),
                          .key_rows = ceil_div(named, key_columns)};
    size_t tick_row = tick_columns > TICK_COLUMNS_MAX ? TICK_ROW + KEY_ROW : TICK_ROW;
    frame.plot_height = chart->same_scale ? WIDTH - frame.left - RIGHT
                        : chart->y.names  ? word_max(chart->y.ticks, 4) * tick_row
                                          : PLOT_HEIGHT;
    frame.key_height = named ? frame.key_rows * (KEY_ROW + 1) + 10 : 0;
    frame.height = TOP + frame.plot_height + BELOW_PLOT + frame.key_height;
    return frame;
}

void chart_write_frame(FILE *script, const struct chart *chart, struct chart_range y,
                       enum picture_format format, int number) {
    struct frame frame = frame_of(chart, y);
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
    chart_quote(script, chart_fitted(chart->title, NAME_COLUMNS_MAX + 2).text, false);
    fprintf(script, "at screen 0.5,%g center noenhanced font ',15'\nset label",
            1 - TOP * 0.4 / height);
    chart_quote(script, chart->x.label, false);
    fprintf(script, "at graph 0.5, screen %g center noenhanced\nset label",
            ((double)frame.key_height + 12) / height);
    chart_quote(script, chart->y.label, false);
    fprintf(script, "at screen %g, graph 0.5 center rotate by 90 noenhanced\n", 13.0 / WIDTH);
}
