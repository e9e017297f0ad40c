/* Every point of a sweep. A column that would tell nothing is left out. */
#include "apps/lab/report/parts.h"

struct columns {
    bool size, ranks, threads, launch;
};

static void write_shape(struct page *page, const struct point *point, uint64_t asked,
                        uint64_t used) {
    if (asked || point_is_on_cpu(point))
        cell_count(page, asked);
    else if (used)
        page_number(page, (double)used,
                    label_of(SAY("%s (auto)", "%s（自动）"), count_grouped(used).text).text);
    else
        page_number(page, NAN, SAY("auto", "自动"));
}

static void write_row(struct page *page, const struct point *point, struct columns columns) {
    page_cell(page, "%s", label_model(page, point).text);
    if (columns.size)
        cell_count(page, point->size);
    if (columns.ranks)
        cell_count(page, point->ranks);
    if (columns.threads)
        cell_count(page, point->threads);
    if (columns.launch) {
        write_shape(page, point, point->grid, point->used_grid);
        write_shape(page, point, point->block, point->used_block);
    }
    cell_time(page, point->median);
    cell_spread(page, point);
    cell_ratio(page, point->speedup);
    if (columns.threads)
        cell_percent(page, point->efficiency);
    cell_status(page, point->status);
}

void report_remark(struct page *page, const struct sweep *sweep, const struct point *point,
                   const char *where) {
    struct count_text limit = count_duration(sweep->time_limit);
    if (point->status == POINT_TIMEOUT && sweep->is_bench)
        page_item(page, SAY("%s: cut short when the time was up.", "%s：时间用尽，已中止。"),
                  where);
    else if (point->status == POINT_TIMEOUT)
        page_item(page, SAY("%s: cut short after %s.", "%s：运行 %s 后仍未完成，已中止。"), where,
                  limit.text);
    else if (!point_is_timed(point))
        page_item(page, SAY("%s: %s (%s).", "%s：%s（%s）。"), where,
                  label_status(page, point->status), point->note);
    else if (point->repeats && point->repeats < sweep->repeat && !sweep->is_bench)
        page_item(page,
                  SAY("%s: the limit of %s left time for only %s of the runs.",
                      "%s：限时 %s 内只完成了 %s 次运行。"),
                  where, limit.text, count_grouped(point->repeats).text);
    else if (point_is_noisy(point))
        page_item(
            page,
            SAY("%s: the runs were uneven, from %s to %s.", "%s：各次耗时不稳定，从 %s 到 %s。"),
            where, sweep_time_text(point->fastest).text, sweep_time_text(point->slowest).text);
}

static struct label label_point(const struct page *page, const struct sweep *sweep,
                                const struct point *point) {
    return label_of(SAY("%s, %s", "%s，%s"), label_setup(page, point).text,
                    label_size(page, sweep, point->size).text);
}

void report_table(struct page *page, const struct sweep *sweep) {
    struct columns columns = {0};
    EACH_POINT(point, sweep) {
        columns.size |= point->size != sweep->points->size;
        columns.ranks |= point->mpi || point->ranks > 1;
        columns.threads |= point_is_on_cpu(point);
        columns.launch |= point->grid || point->block || point->used_grid;
    }
    if (!columns.size)
        page_paragraph(page, SAY("Every point is at %s.", "各测量点的规模相同：%s。"),
                       label_size(page, sweep, sweep->points->size).text);
    page_table(page, "points",
               label_of(SAY("Device|%s%s%s%s>Median|>Spread|>Speed-up|%sStatus",
                            "设备|%s%s%s%s>耗时中位数|>波动|>加速比|%s状态"),
                        columns.size ? label_of(">%s|", label_size_name(page, sweep)).text : "",
                        columns.ranks ? SAY(">Ranks|", ">进程数|") : "",
                        columns.threads ? SAY(">Threads|", ">线程数|") : "",
                        columns.launch ? SAY(">Grid|>Block|", ">网格|>线程块|") : "",
                        columns.threads ? SAY(">Efficiency|", ">并行效率|") : "")
                   .text);
    EACH_POINT(point, sweep) {
        write_row(page, point, columns);
    }
    EACH_POINT(point, sweep) {
        report_remark(page, sweep, point, label_point(page, sweep, point).text);
    }
    EACH_SKIPPED_POINT(point, sweep) {
        page_item(page, SAY("%s: skipped (%s).", "%s：已跳过（%s）。"),
                  label_point(page, sweep, point).text, point->note);
    }
}
