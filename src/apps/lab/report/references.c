/* A run of `milu bench` beside the reference machines, and how those were measured. */
#include <stdlib.h>

#include "apps/lab/report/parts.h"
#include "apps/lab/sweep/comparison.h"

static struct label label_device(const struct page *page, const struct point *setup) {
    struct point point = *setup;
    point.origin = "";
    return label_setup(page, &point);
}

/* Short enough to head a column. Chinese counts in units of 10^4 and 10^8. */
static struct label label_digits(const struct page *page, uint64_t digits) {
    if (page->language != LANGUAGE_CHINESE)
        return label_of("%s digits", count_short(digits).text);
    if (digits % 100000000 == 0)
        return label_of("%s 亿位", count_grouped(digits / 100000000).text);
    if (digits % 10000 == 0)
        return label_of("%s 万位", count_grouped(digits / 10000).text);
    return label_of("%s 位", count_grouped(digits).text);
}

static void write_times(struct page *page, const struct comparison *comparison) {
    struct label sizes = label_of("%s", "");
    for (size_t i = 0; i < comparison->size_count; i++)
        sizes = label_of("%s>%s|", sizes.text, label_digits(page, comparison->sizes[i]).text);
    page_table(
        page, "comparison",
        label_of(SAY("Machine|Device|%s>Speed|>At", "机器|设备|%s>相对速度|>比较规模"), sizes.text)
            .text);
    for (size_t i = 0; i < comparison->row_count; i++) {
        const struct comparison_row *row = &comparison->rows[i];
        page_cell(page, "%s", row->setup->origin);
        page_cell(page, "%s", label_device(page, row->setup).text);
        for (size_t size = 0; size < comparison->size_count; size++)
            cell_time(page, comparison_seconds(comparison, row, comparison->sizes[size]));
        cell_ratio(page, row->speed);
        page_number(page, row->speed_size ? (double)row->speed_size : NAN,
                    row->speed_size ? label_digits(page, row->speed_size).text : "-");
    }
    page_item(page, "%s",
              SAY("Speed is against the first row, at the largest size that both have. Above 1 is "
                  "faster.",
                  "相对速度以第一行为基准，取两者共有的最大规模，大于 1 表示更快。"));
}

/* At the largest size that the bench shares with a reference. */
static void draw_times(struct page *page, const struct comparison *comparison) {
    uint64_t size = 0;
    for (size_t i = 0; i < comparison->row_count; i++) {
        const struct comparison_row *row = &comparison->rows[i];
        if (row->source != comparison->rows->source && row->speed_size > size)
            size = row->speed_size;
    }
    if (!size)
        return;
    struct caption caption = {
        label_of("comparison"),
        label_of(SAY("Time and speed, %s", "耗时与相对速度，%s"), label_digits(page, size).text)};
    report_draw_times(page, &comparison->joint, size, caption, false);
}

static void write_sources(struct page *page, struct sweep_list references) {
    page_paragraph(page, "%s",
                   SAY("The milu project measured each reference machine with milu bench:",
                       "各参考机器均由 milu 项目用 milu bench 实测："));
    page_table(
        page, "references",
        SAY("CPU|>Logical CPUs|GPU|Compiler|milu|Date", "CPU|>逻辑 CPU|GPU|编译器|milu|日期"));
    for (size_t i = 0; i < references.count; i++) {
        const struct sweep *reference = &references.sweeps[i];
        page_cell(page, "%s", reference->machine.cpu);
        cell_count(page, reference->machine.cpus);
        page_cell(page, "%s", *reference->machine.gpu ? reference->machine.gpu : "-");
        page_cell(page, "%s", reference->machine.compiler);
        page_cell(page, "%s", reference->version);
        page_cell(page, "%.*s", sweep_day_length(reference), reference->date);
    }
}

milu_status report_references(struct page *page, const struct sweep *bench, const char *name,
                              struct sweep_list references) {
    struct comparison *comparison;
    TRY(comparison_new(page->context, &comparison, bench, name, references));
    if (comparison->row_count) {
        page_heading(page, SAY("%s beside the reference machines", "%s与参考机器的对比"), name);
        write_times(page, comparison);
        draw_times(page, comparison);
        write_sources(page, references);
    }
    free(comparison);
    return MILU_OK;
}
