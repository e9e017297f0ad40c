/* Kernel time against copying, for the fastest point of each size that copies at all. */
#include "apps/lab/report/parts.h"

static double stage_seconds(const struct point *point, enum point_stage stage) {
    return fmax(point->stages[stage], 0);
}

static double copy_seconds(const struct point *point) {
    return stage_seconds(point, STAGE_COPY_IN) + stage_seconds(point, STAGE_COPY_OUT);
}

static double all_seconds(const struct point *point) {
    return copy_seconds(point) + stage_seconds(point, STAGE_ALLOCATE) + point->stages[STAGE_KERNEL];
}

static const struct point *fastest_copier(const struct sweep *sweep, uint64_t size) {
    const struct point *best = NULL;
    EACH_POINT(point, sweep) {
        if (point->size == size && point_is_timed(point) && !point_is_on_cpu(point) &&
            copy_seconds(point) > 0 && point->stages[STAGE_KERNEL] > 0 &&
            (!best || point->median < best->median))
            best = point;
    }
    return best;
}

static void draw(struct page *page, const struct sweep *sweep, const struct point *const *points,
                 size_t count) {
    static const char *const stage_names[STAGES][LANGUAGES] = {
        {"Allocate", "分配显存"}, {"Copy in", "拷入"}, {"Kernel", "核函数"}, {"Copy out", "拷出"}};
    static const int colours[STAGES] = {-1, 1, 2, 6};
    double shares[STAGES][CURVES_MAX];
    struct count_text sizes[CURVES_MAX];
    const char *names[CURVES_MAX];
    struct chart_series series[STAGES];
    for (size_t i = 0; i < count; i++) {
        sizes[i] = count_short(points[i]->size);
        names[i] = sizes[i].text;
        for (enum point_stage stage = 0; stage < STAGES; stage++)
            shares[stage][i] = 100 * stage_seconds(points[i], stage) / all_seconds(points[i]);
    }
    for (enum point_stage stage = 0; stage < STAGES; stage++)
        series[stage] = (struct chart_series){.name = stage_names[stage][page->language],
                                              .style = CHART_STACKED,
                                              .count = count,
                                              .y = shares[stage],
                                              .colour = colours[stage]};
    page_chart(page,
               &(struct chart){
                   .name = "stages",
                   .title = SAY("Where the device's time goes", "设备耗时的构成"),
                   .x = {.label = label_size_name(page, sweep), .ticks = count, .names = names},
                   .y = {.label = SAY("Percent", "百分比")},
                   .series_count = STAGES,
                   .series = series});
}

void report_stages(struct page *page, const struct sweep *sweep) {
    const struct point *found[CURVES_MAX], **points = found + CURVES_MAX;
    for (uint64_t size = sweep_size_up_to(sweep, UINT64_MAX); size && points > found;
         size = sweep_size_up_to(sweep, size - 1)) {
        const struct point *point = fastest_copier(sweep, size);
        if (point)
            *--points = point;
    }
    size_t count = (size_t)(found + CURVES_MAX - points);
    if (count == 0)
        return;
    const struct point *largest = points[count - 1];
    page_subheading(page, "%s", SAY("Kernel against copying", "核函数与数据拷贝"));
    page_item(page,
              SAY("At %s, the kernel took %s of the device's time. Copying took %s times as long "
                  "as the kernel.",
                  "%s时，核函数占设备耗时的 %s，数据拷贝的耗时是核函数的 %s 倍。"),
              label_size(page, sweep, largest->size).text,
              sweep_percent_text(largest->stages[STAGE_KERNEL] / all_seconds(largest)).text,
              sweep_ratio_text(copy_seconds(largest) / largest->stages[STAGE_KERNEL]).text);
    page_table(page, "stages",
               label_of(SAY(">%s|Setup|>Allocate|>Copy in|>Kernel|>Copy out",
                            ">%s|配置|>分配显存|>拷入|>核函数|>拷出"),
                        label_size_name(page, sweep))
                   .text);
    for (size_t i = 0; i < count; i++) {
        cell_count(page, points[i]->size);
        page_cell(page, "%s", label_setup(page, points[i]).text);
        for (enum point_stage stage = 0; stage < STAGES; stage++)
            cell_time(page, points[i]->stages[stage]);
    }
    draw(page, sweep, points, count);
}
