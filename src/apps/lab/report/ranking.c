/* Which setup is fastest at one size, and the CPU against the other devices. */
#include <string.h>

#include "apps/lab/report/parts.h"

/* The most rows are those of a lab with all its models and programs. */
enum { ROWS_MIN = 3, ROWS_OF_ALL_POINTS_MAX = 12, ROWS_MAX = 24 };

struct leaders {
    const struct point *cpu, *other, *runner_up;
    size_t timed;
    bool several_origins;
};

static void keep_faster(const struct point **best, const struct point *point) {
    if (!*best || point->median < (*best)->median)
        *best = point;
}

static struct leaders find_leaders(const struct sweep *sweep, const struct point *best) {
    struct leaders leaders = {0};
    EACH_POINT(point, sweep) {
        if (point->size != best->size || !point_is_timed(point))
            continue;
        leaders.timed++;
        leaders.several_origins |= strcmp(point->origin, best->origin) != 0;
        keep_faster(point_is_on_cpu(point) ? &leaders.cpu : &leaders.other, point);
        if (point != best)
            keep_faster(&leaders.runner_up, point);
    }
    return leaders;
}

static void write_findings(struct page *page, const struct sweep *sweep, const struct point *best,
                           struct leaders leaders) {
    const struct point *base = sweep_baseline(sweep, best->size);
    struct label size = label_size(page, sweep, best->size);
    if (best == base)
        page_item(page,
                  SAY("At %s, nothing beat the first point (%s), which took %s.",
                      "%s时，没有配置快于基准（%s），其耗时为 %s。"),
                  size.text, label_setup(page, best).text, sweep_time_text(best->median).text);
    else
        page_item(page,
                  SAY("At %s, the fastest point (%s) took %s: %s times as fast as the first (%s).",
                      "%s时，最快的配置（%s）耗时 %s，速度是基准的 %s 倍（基准：%s）。"),
                  size.text, label_setup(page, best).text, sweep_time_text(best->median).text,
                  sweep_ratio_text(best->speedup).text, label_setup(page, base).text);
    if (leaders.runner_up->fastest <= best->slowest)
        page_item(page,
                  SAY("Its runs overlap those of the next point (%s), so their order is not "
                      "certain.",
                      "它与次快配置（%s）的耗时范围有重叠，两者的先后并不确定。"),
                  label_setup(page, leaders.runner_up).text);
    if (leaders.cpu && leaders.other)
        page_item(page,
                  SAY("At its best, %s ran at %s times the speed of the best CPU point (%s).",
                      "%s 的最佳速度是最快 CPU 配置的 %s 倍（%s）。"),
                  label_with_origin(page, label_model(page, leaders.other), leaders.other).text,
                  sweep_ratio_text(leaders.cpu->median / leaders.other->median).text,
                  label_setup(page, leaders.cpu).text);
}

void report_draw_times(struct page *page, const struct sweep *sweep, uint64_t size,
                       struct caption caption, bool leaders_only) {
    struct label setups[ROWS_MAX], speedups[ROWS_MAX];
    const char *names[ROWS_MAX], *labels[ROWS_MAX];
    double rows[ROWS_MAX];
    struct chart_series series[ROWS_MAX];
    const struct point *base = sweep_baseline(sweep, size);
    leaders_only |= base && find_leaders(sweep, base).timed > ROWS_OF_ALL_POINTS_MAX;
    size_t count = 0;
    EACH_POINT(point, sweep) {
        if (point->size != size || !point_is_timed(point) || count == ROWS_MAX ||
            (leaders_only && point != base && !sweep_leads_its_kind(sweep, point)))
            continue;
        setups[count] = label_setup(page, point);
        speedups[count] = label_of("%s×", sweep_ratio_text(point->speedup).text);
        names[count] = setups[count].text;
        labels[count] = speedups[count].text;
        rows[count] = -(double)count;
        series[count] = (struct chart_series){.style = CHART_MARKS,
                                              .colour = colour_of_setup(page, point),
                                              .count = 1,
                                              .x = &point->median,
                                              .y = &rows[count],
                                              .labels = &labels[count]};
        count++;
    }
    page_chart(page, &(struct chart){.name = caption.name.text,
                                     .title = caption.title.text,
                                     .x = {.label = SAY("Seconds", "耗时（秒）"), .log = true},
                                     .y = {.ticks = count, .at = rows, .names = names},
                                     .series_count = count,
                                     .series = series});
}

/* The largest size that several origins have in common, or else the largest of all. */
static uint64_t choose_size(const struct sweep *sweep) {
    uint64_t largest = sweep_size_up_to(sweep, UINT64_MAX);
    for (uint64_t size = largest; size; size = sweep_size_up_to(sweep, size - 1))
        if (find_leaders(sweep, sweep_fastest(sweep, size)).several_origins)
            return size;
    return largest;
}

void report_ranking(struct page *page, const struct sweep *sweep) {
    const struct point *best = sweep_fastest(sweep, choose_size(sweep));
    struct leaders leaders = best ? find_leaders(sweep, best) : (struct leaders){0};
    if (!leaders.runner_up)
        return;
    page_subheading(page, "%s", SAY("The fastest setup", "最快的配置"));
    write_findings(page, sweep, best, leaders);
    struct caption caption = {label_of("times"),
                              label_of(SAY("Time and speed-up, %s", "耗时与加速比，%s"),
                                       label_size(page, sweep, best->size).text)};
    if (leaders.several_origins || (leaders.cpu && leaders.other && leaders.timed >= ROWS_MIN))
        report_draw_times(page, sweep, best->size, caption, false);
}
