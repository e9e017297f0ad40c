/* Labels and curves, which every part of a report uses. */
#include "apps/lab/report/parts.h"

#include <stdarg.h>
#include <string.h>

struct label label_of(const char *format, ...) {
    struct label label;
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(label.text, sizeof label.text, format, arguments);
    va_end(arguments);
    if (length >= (int)sizeof label.text) { /* cut between characters of UTF-8 */
        char *end = label.text + sizeof label.text - sizeof "…";
        while (end > label.text && (*end & 0xc0) == 0x80)
            end--;
        memcpy(end, "…", sizeof "…");
    }
    return label;
}

struct label label_setup(const struct page *page, const struct point *point) {
    struct label label = label_of("%s", point->device);
    if (point->mpi)
        label = label_of(SAY("%s, %s rank%s", "%s，%s 进程%.0s"), label.text,
                         count_grouped(point->ranks).text, count_plural(point->ranks));
    if (point->threads)
        return label_of(SAY("%s, %s thread%s", "%s，%s 线程%.0s"), label.text,
                        count_grouped(point->threads).text, count_plural(point->threads));
    if (point->grid && point->block)
        return label_of(SAY("%s, %s × %s", "%s，%s × %s"), label.text,
                        count_grouped(point->grid).text, count_grouped(point->block).text);
    if (point->grid)
        return label_of(SAY("%s, grid %s", "%s，网格 %s"), label.text,
                        count_grouped(point->grid).text);
    if (point->block)
        return label_of(SAY("%s, block %s", "%s，线程块 %s"), label.text,
                        count_grouped(point->block).text);
    return point->used_grid ? label_of(SAY("%s, auto launch", "%s，自动配置"), label.text) : label;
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
    static const char *const chinese[POINT_STATUSES] = {"正常",     "线程多于核心", "超时",
                                                        "配置非法", "结果错误",     "运行失败"};
    return SAY(point_status_name(status), chinese[status]);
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
