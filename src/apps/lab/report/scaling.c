/* Speed-up and efficiency against the number of CPU threads, with a fit of Amdahl's law. */
#include "apps/lab/report/parts.h"
#include "apps/lab/sweep/fit.h"

enum { FIT_STEPS = 48, TICKS_MAX = 10 };

/* The CPU points of one size. Where threads and ranks both vary, of one count of ranks too. */
struct family {
    struct curve speedup, efficiency;
    struct curve fair; /* the seconds of the points that had a CPU for each thread */
    const struct point *base, *widest;
};

static bool threads_vary(const struct sweep *sweep) {
    uint64_t threads = 0;
    EACH_POINT(point, sweep) {
        if (threads && point->threads && point->threads != threads)
            return true;
        threads = threads ? threads : point->threads;
    }
    return false;
}

/* Gathers the points of one size and count of ranks, or of any count if `ranks` is 0. Returns the
 * next larger count, or 0. */
static uint64_t gather(struct family *family, const struct sweep *sweep, uint64_t size,
                       uint64_t ranks) {
    uint64_t next = 0;
    *family = (struct family){.base = sweep_cpu_baseline(sweep, size)};
    EACH_POINT(point, sweep) {
        if (point->size != size || !point_is_timed(point) || !point_is_on_cpu(point))
            continue;
        if (ranks && point->ranks > ranks && (!next || point->ranks < next))
            next = point->ranks;
        if (ranks && fmax(1, (double)point->ranks) != (double)ranks)
            continue;
        double workers = point_workers(point);
        curve_add(&family->speedup, workers, family->base->median / point->median);
        curve_add(&family->efficiency, workers, 100 * point->efficiency);
        if (point->status != POINT_OK)
            continue;
        curve_add(&family->fair, workers, point->median);
        if (!family->widest || workers > point_workers(family->widest))
            family->widest = point;
    }
    return next;
}

/* The largest sizes come first. */
static size_t gather_all(const struct page *page, struct family *families,
                         const struct sweep *sweep) {
    size_t count = 0;
    bool by_ranks = threads_vary(sweep);
    for (uint64_t size = sweep_size_up_to(sweep, UINT64_MAX); size && count < CURVES_MAX;
         size = sweep_size_up_to(sweep, size - 1)) {
        uint64_t ranks = by_ranks;
        do {
            struct family *family = &families[count];
            uint64_t next = gather(family, sweep, size, ranks);
            struct label name = label_size(page, sweep, size);
            if (next || ranks > 1)
                name = label_of(SAY("%s, ranks: %s", "%s，%s 进程"), name.text,
                                count_grouped(ranks).text);
            family->speedup.name = family->efficiency.name = name;
            count += family->speedup.count > 1;
            ranks = next;
        } while (ranks && count < CURVES_MAX);
    }
    return count;
}

static void write_findings(struct page *page, const struct family *family, struct amdahl fit) {
    const struct point *widest = family->widest;
    if (widest && widest != family->base)
        page_item(page,
                  SAY("At %s, going from %.0f to %.0f threads gave a speed-up of %s, an efficiency "
                      "of %s.",
                      "%s时，总线程数从 %.0f 变为 %.0f，加速比为 %s，并行效率为 %s。"),
                  family->speedup.name.text, point_workers(family->base), point_workers(widest),
                  sweep_ratio_text(family->base->median / widest->median).text,
                  sweep_percent_text(widest->efficiency).text);
    double serial = fit.serial / (fit.serial + fit.parallel);
    if (serial >= 0.0005)
        page_item(page,
                  SAY("Amdahl's law, fitted to %zu points, puts the serial fraction at %s. That "
                      "limits the speed-up over one thread to %s.",
                      "用 %zu 个点拟合阿姆达尔定律，串行比例为 %s，相对单线程的加速比上限为 %s。"),
                  family->fair.count, sweep_percent_text(serial).text,
                  sweep_ratio_text(1 / serial).text);
    else if (serial >= 0)
        page_item(page,
                  SAY("Amdahl's law, fitted to %zu points, finds no measurable serial fraction.",
                      "用 %zu 个点拟合阿姆达尔定律，未测出串行部分。"),
                  family->fair.count);
    if (family->fair.count < family->speedup.count)
        page_item(page,
                  SAY("Points left out of the fit for having more threads than CPUs: %zu.",
                      "有 %zu 个点的线程数多于 CPU 数，未参与拟合。"),
                  family->speedup.count - family->fair.count);
}

static void draw(struct page *page, const struct family *families, size_t count,
                 struct amdahl fit) {
    struct curve ticks = {0}, ideal = {.name = label_of("%s", SAY("Ideal", "理想值"))};
    for (size_t i = 0; i < count; i++)
        for (size_t point = 0; point < families[i].speedup.count; point++)
            curve_add(&ticks, families[i].speedup.x[point], 100);
    struct curve fitted = {
        .name = label_of(SAY("Amdahl fit, %s", "阿姆达尔拟合，%s"), families->speedup.name.text)};
    double least = ticks.x[0], most = ticks.x[ticks.count - 1];
    for (int step = 0; step <= FIT_STEPS; step++) {
        double workers = least + (most - least) * step / FIT_STEPS;
        curve_add(&ideal, workers, workers / point_workers(families->base));
        curve_add(&fitted, workers, families->base->median / (fit.serial + fit.parallel / workers));
    }
    struct chart_series series[CURVES_MAX + 2];
    for (size_t i = 0; i < count; i++)
        series[i] = curve_series(&families[i].speedup, CHART_POINTS, 0);
    series[count] = curve_series(&ideal, CHART_GUIDE, -1);
    series[count + 1] = curve_series(&fitted, CHART_GUIDE, 1);
    bool ticks_fit = ticks.count <= TICKS_MAX && most <= 24 * (ticks.x[1] - least);
    struct chart chart = {.title = SAY("Speed-up", "加速比"),
                          .x = {.label = SAY("Threads in all", "总线程数"),
                                .ticks = ticks_fit ? ticks.count : 0,
                                .at = ticks.x},
                          .y = {.label = SAY("Times the first CPU point", "相对第一个 CPU 测量点"),
                                .from_zero = true},
                          .series_count = count + 1 + !isnan(fit.serial),
                          .series = series};
    page_chart(page, &chart);

    for (size_t i = 0; i < count; i++)
        series[i] = curve_series(&families[i].efficiency, CHART_POINTS, 0);
    ticks.name = ideal.name;
    series[count] = curve_series(&ticks, CHART_GUIDE, -1);
    chart.title = SAY("Efficiency", "并行效率");
    chart.y.label = SAY("Percent", "百分比");
    chart.series_count = count + 1;
    page_chart(page, &chart);
}

void report_scaling(struct page *page, const struct sweep *sweep) {
    struct family families[CURVES_MAX];
    size_t count = gather_all(page, families, sweep);
    if (count == 0)
        return;
    struct amdahl fit = fit_amdahl(families->fair.x, families->fair.y, families->fair.count);
    page_subheading(page, "%s", SAY("Scaling on the CPU", "CPU 可扩展性"));
    write_findings(page, families, fit);
    draw(page, families, count, fit);
}
