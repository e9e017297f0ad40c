/* Labels, cells and curves, which every part of a report uses. */
#include "apps/lab/report/parts.h"

#include <string.h>

#include "apps/lab/coursework/methods.h"

struct label label_model(const struct page *page, const struct point *point) {
    const char *const names[MODELS] = {
        point->device, SAY("Serial", "串行"), "OpenMP", "MPI", "CUDA", "OpenCL"};
    if (point->model == MODEL_PROGRAM)
        return label_of(SAY("Program %s", "程序 %s"), count_grouped(point->program.number).text);
    return label_of("%s", names[point->model]);
}

struct label label_with_origin(const struct page *page, struct label label,
                               const struct point *point) {
    return point->origin[0] ? label_of(SAY("%s, %s", "%s，%s"), label.text, point->origin) : label;
}

static struct label add_count(const struct page *page, struct label label, uint64_t count,
                              const char *noun) {
    return label_of(SAY("%s, %s %s%s", "%s，%s %s%.0s"), label.text, count_grouped(count).text,
                    noun, count_plural(count));
}

static struct label add_launch(const struct page *page, struct label label,
                               const struct point *point) {
    if (point->grid && point->block)
        return label_of(SAY("%s, %s × %s", "%s，%s × %s"), label.text,
                        count_grouped(point->grid).text, count_grouped(point->block).text);
    if (point->grid)
        return label_of(SAY("%s, grid %s", "%s，网格 %s"), label.text,
                        count_grouped(point->grid).text);
    if (point->block)
        return label_of(SAY("%s, block %s", "%s，线程块 %s"), label.text,
                        count_grouped(point->block).text);
    if (point->used_grid && !point->model)
        return label_of(SAY("%s, auto launch", "%s，自动配置"), label.text);
    return label;
}

struct label label_setup(const struct page *page, const struct point *point) {
    struct label label = label_model(page, point);
    if (point->mpi)
        label = add_count(page, label, point->ranks,
                          point->model ? SAY("rank", "进程") : SAY("MPI rank", "个 MPI 进程"));
    if (point->threads && point->model == MODEL_PROGRAM)
        label = label_of(SAY("%s on %s worker%s", "%s（%s 路）%.0s"), label.text,
                         count_grouped(point->threads).text, count_plural(point->threads));
    else if (point->mpi && point->threads > 1)
        label = label_of(SAY("%s of %s threads", "%s × %s 线程"), label.text,
                         count_grouped(point->threads).text);
    else if (point->threads && !point->mpi && point->model != MODEL_SERIAL)
        label = add_count(page, label, point->threads, SAY("thread", "线程"));
    return label_with_origin(page, add_launch(page, label, point), point);
}

int colour_of_setup(struct page *page, const struct point *point) {
    struct label name = point->model ? label_with_origin(page, label_model(page, point), point)
                                     : label_setup(page, point);
    return page_colour(page, name.text);
}

const char *label_method(const struct page *page, const char *workload) {
    const struct method *method = method_of_workload(workload);
    return method ? method->title[page->language] : workload;
}

enum size_kind { SIZE_TERMS, SIZE_DIGITS, SIZE_POSITION, SIZE_OTHER };

static enum size_kind size_kind(const struct sweep *sweep) {
    static const char *const commands[] = {"estimate", "digits", "at"};
    enum size_kind kind = SIZE_TERMS;
    while (kind < SIZE_OTHER && strncmp(sweep->workload, commands[kind], strlen(commands[kind])))
        kind++;
    return kind;
}

/* The suffixes m and b mean nothing in Chinese. */
struct label label_size(const struct page *page, const struct sweep *sweep, uint64_t size) {
    struct count_text count = SAY(count_short(size), count_grouped(size));
    switch (size_kind(sweep)) {
    case SIZE_TERMS:
        return label_of(SAY("%s terms", "%s 项"), count.text);
    case SIZE_DIGITS:
        return label_of(SAY("%s digits", "%s 位"), count.text);
    case SIZE_POSITION:
        return label_of(SAY("position %s", "第 %s 位"), count.text);
    default:
        return label_of(SAY("size %s", "规模 %s"), count.text);
    }
}

const char *label_size_name(const struct page *page, const struct sweep *sweep) {
    static const char *const names[][LANGUAGES] = {
        {"Terms", "项数"}, {"Digits", "位数"}, {"Position", "位置"}, {"Size", "规模"}};
    return names[size_kind(sweep)][page->language];
}

const char *label_status(const struct page *page, enum point_status status) {
    static const char *const chinese[POINT_STATUSES] = {"正常",     "核心不足", "超时",  "配置非法",
                                                        "结果错误", "运行失败", "不可用"};
    return SAY(point_status_name(status), chinese[status]);
}

void cell_count(struct page *page, uint64_t count) {
    page_number(page, count ? (double)count : NAN, sweep_count_text(count).text);
}

void cell_time(struct page *page, double seconds) {
    page_seconds(page, seconds, sweep_time_text(seconds).text);
}

void cell_ratio(struct page *page, double ratio) {
    page_number(page, ratio, sweep_ratio_text(ratio).text);
}

void cell_percent(struct page *page, double share) {
    page_number(page, share, sweep_percent_text(share).text);
}

void cell_error(struct page *page, double error) {
    page_number(page, error, sweep_error_text(error).text);
}

void cell_spread(struct page *page, const struct point *point) {
    double spread = point_spread(point);
    page_number(page, spread,
                label_of("%s%s", spread <= 1 ? "±" : "", point_spread_text(point).text).text);
}

void cell_status(struct page *page, enum point_status status) {
    bool bad = status == POINT_WRONG || status == POINT_FAILED || status == POINT_TIMEOUT;
    page_cell_as(page, bad ? CELL_WARNING : CELL_TEXT, "%s", label_status(page, status));
}

void curve_add(struct curve *curve, double x, double y) {
    size_t at = 0;
    while (at < curve->count && curve->x[at] < x)
        at++;
    if (curve->count == CURVE_POINTS_MAX || (at < curve->count && curve->x[at] == x))
        return;
    memmove(curve->x + at + 1, curve->x + at, (curve->count - at) * sizeof x);
    memmove(curve->y + at + 1, curve->y + at, (curve->count - at) * sizeof y);
    curve->x[at] = x;
    curve->y[at] = y;
    curve->count++;
}

struct chart_series curve_series(const struct curve *curve, enum chart_style style, int colour) {
    return (struct chart_series){.name = curve->name.text[0] ? curve->name.text : NULL,
                                 .style = style,
                                 .count = curve->count,
                                 .x = curve->x,
                                 .y = curve->y,
                                 .colour = colour};
}
