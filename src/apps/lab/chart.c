#include "apps/lab/chart.h"

#include <stdlib.h>
#include <string.h>

#include "base/os/child.h"
#include "base/os/libc.h"

static const double limit_seconds = 120;

static milu_status take_element(struct context *context, char **svg, const struct child *gnuplot) {
    const char *element = strstr(gnuplot->output, "<svg");
    if (gnuplot->code != 0 || !element || !strstr(element, "</svg>"))
        return context_fail(context, MILU_IO, "gnuplot ended with code %d: %.600s", gnuplot->code,
                            gnuplot->errors);
    *svg = strdup(element);
    return *svg ? MILU_OK : context_fail(context, MILU_NO_MEMORY, "no memory for a chart");
}

static milu_status run_gnuplot(struct context *context, char **svg, const char *script) {
    static const char *const words[] = {"gnuplot", "--default-settings", NULL};
    struct child gnuplot;
    milu_status status = child_run(context, &gnuplot, words, script, limit_seconds);
    if (status == MILU_OK)
        status = take_element(context, svg, &gnuplot);
    child_clear(&gnuplot);
    return status;
}

milu_status chart_draw(struct context *context, char **svg, const struct chart *chart, int number) {
    *svg = NULL;
    char *script = NULL;
    size_t bytes;
    FILE *stream = open_memstream(&script, &bytes);
    bool has_points = stream && chart_script(stream, chart, number);
    milu_status status = MILU_OK;
    if (!stream || fclose(stream) != 0)
        status = context_fail(context, MILU_NO_MEMORY, "no memory for a chart");
    else if (has_points)
        status = run_gnuplot(context, svg, script);
    free(script);
    return status;
}
