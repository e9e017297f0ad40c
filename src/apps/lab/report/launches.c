/* A heat map of time over grid and block, for each device at the largest size. */
#include <string.h>

#include "apps/lab/report/parts.h"

/* More would not be legible. The smallest grids and blocks are kept, and the table has them all. */
enum { GRIDS_MAX = 14, BLOCKS_MAX = 8, CELLS_MAX = GRIDS_MAX * BLOCKS_MAX };

struct map {
    const struct point *first, *fastest, *slowest;
    struct curve grids, blocks;
};

static bool belongs(const struct point *point, const struct point *first) {
    return point->size == first->size && point->ranks == first->ranks &&
           (point->grid || point->block) && strcmp(point->device, first->device) == 0;
}

static void gather(struct map *map, const struct sweep *sweep, const struct point *member) {
    *map = (struct map){0};
    EACH_POINT(point, sweep) {
        if (!belongs(point, member))
            continue;
        map->first = map->first ? map->first : point;
        curve_add(&map->grids, (double)point->grid, 0);
        curve_add(&map->blocks, (double)point->block, 0);
        if (point_is_timed(point) && (!map->fastest || point->median < map->fastest->median))
            map->fastest = point;
        if (point_is_timed(point) && (!map->slowest || point->median > map->slowest->median))
            map->slowest = point;
    }
}

static size_t place_of(const struct curve *axis, uint64_t value) {
    size_t place = 0;
    while (place < axis->count && axis->x[place] != (double)value)
        place++;
    return place;
}

static struct chart_axis make_axis(const struct page *page, struct count_text *texts,
                                   const char **names, const struct curve *values, size_t most) {
    size_t count = values->count < most ? values->count : most;
    for (size_t i = 0; i < count; i++) {
        texts[i] = count_grouped((uint64_t)values->x[i]);
        names[i] = values->x[i] > 0 ? texts[i].text : SAY("auto", "自动");
    }
    return (struct chart_axis){.ticks = count, .names = names};
}

static void draw(struct page *page, const struct sweep *sweep, const struct map *map) {
    struct count_text grid_texts[GRIDS_MAX], block_texts[BLOCKS_MAX], times[CELLS_MAX];
    const char *grid_names[GRIDS_MAX], *block_names[BLOCKS_MAX], *labels[CELLS_MAX];
    double x[CELLS_MAX], y[CELLS_MAX], values[CELLS_MAX];
    size_t count = 0;
    EACH_POINT(point, sweep) {
        size_t column = place_of(&map->blocks, point->block);
        size_t row = place_of(&map->grids, point->grid);
        if (!belongs(point, map->first) || column >= BLOCKS_MAX || row >= GRIDS_MAX ||
            count == CELLS_MAX)
            continue;
        x[count] = (double)column;
        y[count] = (double)row;
        values[count] = point_is_timed(point) ? point->median : 0;
        times[count] = sweep_ratio_text(1000 * point->median);
        labels[count] =
            point_is_timed(point) ? times[count].text : label_status(page, point->status);
        count++;
    }
    struct label title = label_of(SAY("Milliseconds on %s, %s", "%s 上的耗时（毫秒），%s"),
                                  label_model(page, map->first).text,
                                  label_size(page, sweep, map->first->size).text);
    struct chart chart = {.name = "grid-and-block",
                          .title = title.text,
                          .x = make_axis(page, block_texts, block_names, &map->blocks, BLOCKS_MAX),
                          .y = make_axis(page, grid_texts, grid_names, &map->grids, GRIDS_MAX),
                          .series_count = 1,
                          .series = &(struct chart_series){.style = CHART_HEAT,
                                                           .count = count,
                                                           .x = x,
                                                           .y = y,
                                                           .value = values,
                                                           .labels = labels}};
    chart.x.label = SAY("Block: threads in a block", "线程块：每块的线程数");
    chart.y.label = SAY("Grid: blocks", "网格：线程块数");
    page_chart(page, &chart);
}

void report_launches(struct page *page, const struct sweep *sweep, bool titled) {
    uint64_t size = sweep_size_up_to(sweep, UINT64_MAX);
    struct map maps[CURVES_MAX];
    size_t count = 0;
    EACH_POINT(point, sweep) {
        bool fresh = point->size == size && belongs(point, point) && count < CURVES_MAX;
        for (size_t i = 0; fresh && i < count; i++)
            fresh = !belongs(point, maps[i].first);
        if (fresh)
            gather(&maps[count], sweep, point);
        if (fresh && maps[count].fastest && maps[count].grids.count * maps[count].blocks.count > 1)
            count++;
    }
    if (count && titled)
        page_subheading(page, "%s", SAY("Grid and block", "网格与线程块"));
    for (const struct map *map = maps; map < maps + count; map++)
        if (map->slowest != map->fastest)
            page_item(page,
                      SAY("Of the launches on the map, the best (%s) took %s, and the worst (%s) "
                          "%s times as long.",
                          "图中的启动配置里，最好的（%s）耗时 %s，最差的（%s）耗时是它的 %s 倍。"),
                      label_setup(page, map->fastest).text,
                      sweep_time_text(map->fastest->median).text,
                      label_setup(page, map->slowest).text,
                      sweep_ratio_text(map->slowest->median / map->fastest->median).text);
    for (size_t i = 0; i < count; i++)
        draw(page, sweep, &maps[i]);
}
