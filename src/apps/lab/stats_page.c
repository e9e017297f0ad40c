#include "apps/lab/stats_page.h"

#include <math.h>
#include <stdlib.h>

#include "base/count.h"
#include "digitfile/digit.h"

static const char *const digit_names[] = {"0", "1", "2", "3", "4", "5", "6", "7",
                                          "8", "9", "a", "b", "c", "d", "e", "f"};

/* Too large for the stack. */
struct points {
    double lengths[STATS_GROWTH_MAX + 1];
    double rows[16 + 2][STATS_GROWTH_MAX + 1]; /* one for each digit, and two guides */
    double x[STATS_SAMPLES_MAX + 1], y[STATS_SAMPLES_MAX + 1];
};

static double share(const struct sample *sample, unsigned digit) {
    return (double)sample->counts[digit] / (double)sample->digits;
}

/* Of a digit's share among so many random digits. */
static double deviation(uint64_t digits, unsigned base) {
    return sqrt((base - 1.0) / (double)digits) / base;
}

static void write_test(struct page *page, const char *name, struct chi_square test) {
    if (isnan(test.value))
        return;
    page_fact(page, name,
              SAY("chi-square %.2f with %u degrees of freedom, p = %.4f%s",
                  "卡方值 %.2f，自由度 %u，p = %.4f%s"),
              test.value, test.freedom, test.p_value,
              test.reliable ? "" : SAY(" (too few digits to rely on)", "（位数太少，不可靠）"));
}

static void write_counts(struct page *page, const struct stats *stats) {
    const struct sample *total = &stats->total;
    page_heading(page, "%s", SAY("Counts and runs", "计数与连续重复"));
    page_table(page, "digits",
               SAY("Digit|>Count|>Share|>Deviations|>Longest run|>At position",
                   "数字|>次数|>占比|>偏离（标准差）|>最长连续|>起始位置"));
    for (unsigned digit = 0; digit < stats->base; digit++) {
        const struct run_of_digits *run = &stats->longest[digit];
        double excess = share(total, digit) - 1.0 / stats->base;
        page_cell(page, "%s", digit_names[digit]);
        page_cell(page, "%s", count_grouped(total->counts[digit]).text);
        page_cell(page, "%.4f%%", 100 * share(total, digit));
        page_cell(page, "%+.2f", excess / deviation(total->digits, stats->base));
        page_cell(page, "%s", count_grouped(run->length).text);
        page_cell(page, "%s", run->length ? count_grouped(run->position).text : SAY("none", "无"));
    }
    page_heading(page, "%s", SAY("Self-locating strings", "自定位数字串"));
    page_paragraph(page,
                   SAY("Positions at which the position's own %s numeral starts: %s in all.",
                       "从某个位置起，恰好出现该位置本身的%s写法。这样的位置共有 %s 个。"),
                   SAY(digit_base_name(stats->base), stats->base == 16 ? "十六进制" : "十进制"),
                   count_grouped(stats->self_locating_count).text);
    for (size_t i = 0; i < stats->self_locating_count && i < STATS_SELF_LOCATING_MAX; i++)
        page_item(page, "%s", count_grouped(stats->self_locating[i]).text);
}

/* The shares close in too fast to be seen for long, so `scaled` magnifies them as they do. */
static void draw_shares(struct page *page, const struct stats *stats, struct points *points,
                        bool scaled) {
    unsigned base = stats->base;
    size_t count = 0;
    for (size_t i = 0; i <= stats->growing_count; i++) {
        const struct sample *sample = i < stats->growing_count ? &stats->growing[i] : &stats->total;
        if (sample->digits < 100 && stats->total.digits >= 1000)
            continue;
        double unit = deviation(sample->digits, base);
        for (unsigned row = 0; row < base + 2; row++) {
            double excess =
                row < base ? share(sample, row) - 1.0 / base : (row > base ? 2 : -2) * unit;
            points->rows[row][count] = scaled ? excess / unit : 100 * fmax(excess + 1.0 / base, 0);
        }
        points->lengths[count++] = (double)sample->digits;
    }
    struct chart_series series[16 + 2];
    for (unsigned row = 0; row < base + 2; row++)
        series[row] = (struct chart_series){.name = row < base ? digit_names[row] : NULL,
                                            .style = row < base ? CHART_PATH : CHART_GUIDE,
                                            .count = count,
                                            .x = points->lengths,
                                            .y = points->rows[row],
                                            .colour = row < base ? (int)row + 1 : -1};
    page_chart(page,
               &(struct chart){
                   .name = scaled ? "deviations" : "frequencies",
                   .title = scaled ? SAY("The same, in standard deviations", "同上，以标准差计")
                                   : SAY("Frequency of each digit", "各数字的频率"),
                   .x = {.label = SAY("digits counted", "已统计的位数"), .log = true},
                   .y = {.label = scaled ? SAY("deviations from even", "偏离均匀值的标准差数")
                                         : SAY("share (%)", "占比（%）")},
                   .series_count = base + 2,
                   .series = series});
}

/* Each digit is a step in its own direction, so the walk's place follows from the counts. */
static void draw_walk(struct page *page, const struct stats *stats, struct points *points) {
    size_t last = stats->even_count;
    for (size_t i = 0; i <= last; i++) {
        const struct sample *sample = i < last ? &stats->even[i] : &stats->total;
        points->x[i] = points->y[i] = 0;
        for (unsigned digit = 0; digit < stats->base; digit++) {
            double angle = 2 * M_PI * digit / stats->base;
            points->x[i] += (double)sample->counts[digit] * cos(angle);
            points->y[i] += (double)sample->counts[digit] * sin(angle);
        }
    }
    double x = points->x[last], y = points->y[last];
    page_heading(page, "%s", SAY("Random walk", "随机游走"));
    page_paragraph(
        page,
        SAY("Each digit is one step: 0 to the right, and each higher digit %g degrees further "
            "anticlockwise. The walk ends %.1f steps from its start; for random digits the "
            "root-mean-square distance is %.1f. One point in %s is drawn.",
            "每个数字走一步：0 向右，数字每大 1，方向就逆时针多转 %g 度。终点距起点 %.1f "
            "步；随机数字的均方根距离为 %.1f。图中每 %s 个点画一个。"),
        360.0 / stats->base, sqrt(x * x + y * y), sqrt((double)stats->total.digits),
        count_grouped(stats->even[1].digits).text);
    const struct chart_series series[] = {
        {.style = CHART_PATH, .count = last + 1, .x = points->x, .y = points->y, .colour = 1},
        {.name = SAY("start", "起点"),
         .style = CHART_MARKS,
         .count = 1,
         .x = points->x,
         .y = points->y,
         .colour = 3},
        {.name = SAY("end", "终点"),
         .style = CHART_MARKS,
         .count = 1,
         .x = points->x + last,
         .y = points->y + last,
         .colour = 2}};
    page_chart(page, &(struct chart){.name = "walk",
                                     .title = SAY("Random walk of the digits", "数字的随机游走"),
                                     .x = {.label = SAY("steps", "步")},
                                     .y = {.label = SAY("steps", "步")},
                                     .same_scale = true,
                                     .series_count = 3,
                                     .series = series});
}

milu_status stats_page_write(struct page *page, const struct stats *stats, const char *file,
                             const struct layout *layout) {
    struct points *points = malloc(sizeof *points);
    if (!points)
        return context_fail(page->context, MILU_NO_MEMORY, "no memory for the charts");
    page_title(page, SAY("Statistics of the digits", "数字统计"));
    page_facts(page, "file");
    page_fact(page, SAY("File", "文件"), "%s", file);
    page_fact(page, SAY("Read as", "读取格式"), "%s", layout->text);
    for (int note = 0; note < layout->note_count; note++)
        page_fact(page, SAY("Note", "说明"), "%s", layout->notes[note].text);
    page_fact(page, SAY("Digits", "位数"), "%s", count_grouped(stats->total.digits).text);
    write_test(page, SAY("Single digits", "单个数字"), stats_digit_test(stats));
    write_test(page, SAY("Pairs", "数字对"), stats_pair_test(stats));
    page_paragraph(page, "%s",
                   SAY("A p-value is the chance that random digits would be at least as uneven. "
                       "No such test can prove that a number is normal.",
                       "p 值是随机数字至少同样不均匀的概率。这类检验都不能证明一个数是正规数。"));
    page_heading(page, "%s", SAY("Frequency against length", "频率与位数"));
    page_paragraph(page, "%s",
                   SAY("Random digits lie between the dashed lines about 95% of the time.",
                       "随机数字约有 95% 的时候落在两条虚线之间。"));
    draw_shares(page, stats, points, false);
    draw_shares(page, stats, points, true);
    draw_walk(page, stats, points);
    write_counts(page, stats);
    free(points);
    return page_commit(page);
}
