#include "apps/lab/report/scaling.h"

enum { FIT_STEPS = 48, TICKS_MAX = 10 };

/* Less than this prints as 0.0%. */
static const double measurable_fraction = 0.0005;

static enum worker_kind worker_kind(const struct sweep *sweep, const struct point *member) {
    if (!member->mpi)
        return member->model == MODEL_PROGRAM ? WORKER_OF_PROGRAM : WORKER_THREAD;
    EACH_POINT(point, sweep) {
        if (point->threads != member->threads && point_same_kind(point, member))
            return WORKER_THREAD_OF_RANKS;
    }
    return WORKER_RANK;
}

static double workers_of(const struct family *family, const struct point *point) {
    return family->worker == WORKER_RANK ? fmax(1, (double)point->ranks) : point_workers(point);
}

static bool belongs(const struct family *family, const struct point *point) {
    const struct point *member = family->member;
    if (point == family->base && member->model == MODEL_OPENMP) /* serial code is one thread */
        return true;
    return point->size == member->size && point_is_timed(point) && point_same_kind(point, member) &&
           (family->worker != WORKER_THREAD_OF_RANKS || point->ranks == member->ranks);
}

static struct label family_name(const struct page *page, const struct family *family,
                                const struct sweep *sweep) {
    const struct point *member = family->member;
    struct label name =
        member->model ? label_model(page, member) : label_size(page, sweep, member->size);
    if (family->worker == WORKER_THREAD_OF_RANKS)
        name = label_of(SAY("%s, ranks: %s", "%s，%s 进程"), name.text,
                        count_grouped(member->ranks).text);
    else if (member->mpi && !member->model)
        name = label_of(SAY("%s, MPI", "%s，MPI"), name.text);
    return label_with_origin(page, name, member);
}

static void gather(const struct page *page, struct family *family, const struct sweep *sweep,
                   const struct point *member) {
    *family = (struct family){.worker = worker_kind(sweep, member),
                              .member = member,
                              .base = sweep_scaling_base(sweep, member)};
    family->speedup.name = family->efficiency.name = family_name(page, family, sweep);
    struct curve median = {0}, fastest = {0}, slowest = {0};
    EACH_POINT(point, sweep) {
        if (!belongs(family, point))
            continue;
        double workers = workers_of(family, point);
        curve_add(&family->speedup, workers, family->base->median / point->median);
        curve_add(&family->efficiency, workers, 100 * point->efficiency);
        if (point->status != POINT_OK)
            continue;
        curve_add(&median, workers, point->median);
        curve_add(&fastest, workers, fmin(point->fastest, point->median));
        curve_add(&slowest, workers, fmax(point->slowest, point->median));
        if (!family->widest || workers > workers_of(family, family->widest))
            family->widest = point;
    }
    family->fitted = median.count;
    family->fit =
        fit_amdahl(&(struct timings){median.count, median.x, median.y, fastest.y, slowest.y});
}

/* Not all may fit, so the largest size of each kind comes first. */
static void add_family(const struct page *page, struct scaling *scaling, const struct sweep *sweep,
                       const struct point *point, bool leading) {
    if (scaling->count >= (point->model ? FAMILIES_MAX : CURVES_MAX) || !point_is_timed(point) ||
        !point_is_on_cpu(point))
        return;
    for (const struct family *known = scaling->families; known < scaling->families + scaling->count;
         known++)
        if (belongs(known, point) || (leading && point_same_kind(known->member, point)))
            return;
    struct family *family = &scaling->families[scaling->count];
    gather(page, family, sweep, point);
    family->leading = leading;
    scaling->count += family->speedup.count > 1;
}

void scaling_gather(const struct page *page, struct scaling *scaling, const struct sweep *sweep) {
    scaling->count = 0;
    for (int leading = 1; leading >= 0; leading--) {
        for (uint64_t size = sweep_size_up_to(sweep, UINT64_MAX); size;
             size = sweep_size_up_to(sweep, size - 1)) {
            EACH_POINT(point, sweep) {
                if (point->size == size)
                    add_family(page, scaling, sweep, point, leading);
            }
        }
    }
}

const char *scaling_workers_name(const struct page *page, const struct family *family) {
    static const char *const names[][LANGUAGES] = {{"threads", "线程数"},
                                                   {"ranks", "进程数"},
                                                   {"threads over all ranks", "总线程数"},
                                                   {"workers", "并行路数"}};
    return names[family->worker][page->language];
}

static void write_fit(struct page *page, const struct family *family, const char *prefix) {
    const struct amdahl *fit = &family->fit;
    struct label range = {""};
    if (fit->most - fit->least >= measurable_fraction)
        range =
            label_of(SAY(" (%s to %s, given the spread of the runs)", "（计入波动为 %s 至 %s）"),
                     sweep_percent_text(fit->least).text, sweep_percent_text(fit->most).text);
    struct label limit = {""};
    if (fit->least >= measurable_fraction)
        limit = label_of(
            SAY(" If that model holds, no number of %s gives a speed-up beyond about %.0f.",
                "若该模型成立，无论%s多大，加速比都不会超过约 %.0f。"),
            scaling_workers_name(page, family), ceil(1 / fit->fraction - 0.05));
    if (fit->fraction < measurable_fraction)
        page_item(
            page,
            SAY("%sAmdahl's law, fitted to %zu points, finds no measurable serial fraction%s.",
                "%s用 %zu 个点拟合阿姆达尔定律，未测出串行部分%s。"),
            prefix, family->fitted, range.text);
    else
        page_item(page,
                  SAY("%sAmdahl's law, fitted to %zu points, puts the serial fraction at %s%s.%s",
                      "%s用 %zu 个点拟合阿姆达尔定律，串行比例为 %s%s。%s"),
                  prefix, family->fitted, sweep_percent_text(fit->fraction).text, range.text,
                  limit.text);
}

void scaling_write_amdahl(struct page *page, const struct family *family, const char *prefix) {
    static const char *const reasons[][LANGUAGES] = {
        [AMDAHL_TOO_FEW] = {"that takes three points with a CPU for each worker",
                            "至少需要三个测量点，且各点的并行路数不超过 CPU 数"},
        [AMDAHL_NO_GAIN] = {"more workers brought no gain", "增加并行度没有带来收益"},
        [AMDAHL_TOO_NOISY] = {"the runs were too uneven", "各次耗时波动太大"},
        [AMDAHL_MISFIT] = {"the times do not follow it", "实测耗时不符合该定律"}};
    if (family->fit.outcome == AMDAHL_FITS)
        write_fit(page, family, prefix);
    else
        page_item(page,
                  SAY("%sAmdahl's law is not fitted, since %s.", "%s未拟合阿姆达尔定律：%s。"),
                  prefix, reasons[family->fit.outcome][page->language]);
}

static const char *axis_name(const struct page *page, const struct scaling *scaling) {
    static const char *const names[][LANGUAGES] = {{"Threads", "线程数"},
                                                   {"MPI ranks", "MPI 进程数"},
                                                   {"Threads over all ranks", "总线程数"},
                                                   {"Workers", "并行路数"}};
    for (size_t i = 1; i < scaling->count; i++)
        if (scaling->families[i].worker != scaling->families->worker)
            return SAY("Threads or ranks", "线程数或进程数");
    return names[scaling->families->worker][page->language];
}

static struct curve all_counts(const struct scaling *scaling) {
    struct curve counts = {0};
    for (size_t i = 0; i < scaling->count; i++)
        for (size_t point = 0; point < scaling->families[i].speedup.count; point++)
            curve_add(&counts, scaling->families[i].speedup.x[point], 100);
    return counts;
}

/* Draws a curve of each family, and up to two guides. */
static void draw(struct page *page, const struct scaling *scaling, bool efficiency,
                 struct caption caption, const struct chart_series *guides, size_t guide_count) {
    struct chart_series series[FAMILIES_MAX + 2];
    size_t count = 0;
    for (; count < scaling->count; count++) {
        const struct family *family = &scaling->families[count];
        series[count] = curve_series(efficiency ? &family->efficiency : &family->speedup,
                                     CHART_POINTS, page_colour(page, family->speedup.name.text));
    }
    for (size_t i = 0; i < guide_count; i++)
        series[count++] = guides[i];
    struct curve ticks = all_counts(scaling);
    bool ticks_fit =
        ticks.count <= TICKS_MAX && ticks.x[ticks.count - 1] <= 24 * (ticks.x[1] - ticks.x[0]);
    page_chart(page, &(struct chart){.name = caption.name.text,
                                     .title = caption.title.text,
                                     .x = {.label = axis_name(page, scaling),
                                           .ticks = ticks_fit ? ticks.count : 0,
                                           .at = ticks.x},
                                     .y = {.label = efficiency ? SAY("Percent", "百分比")
                                                               : SAY("Speed-up", "加速比"),
                                           .from_zero = true},
                                     .series_count = count,
                                     .series = series});
}

/* The fit is drawn only where it is clear which curve it belongs to. */
void scaling_draw_speedup(struct page *page, const struct scaling *scaling,
                          struct caption caption) {
    if (scaling->count == 0)
        return;
    const struct family *first = scaling->families;
    struct curve counts = all_counts(scaling);
    struct curve ideal = {.name = label_of("%s", SAY("Ideal", "理想值"))};
    struct curve fitted = {
        .name = label_of(SAY("Amdahl model, %s", "阿姆达尔模型，%s"), first->speedup.name.text)};
    double least = counts.x[0], most = counts.x[counts.count - 1];
    for (int step = 0; step <= FIT_STEPS; step++) {
        double workers = least + (most - least) * step / FIT_STEPS;
        curve_add(&ideal, workers, workers / workers_of(first, first->base));
        curve_add(&fitted, workers,
                  first->base->median / (first->fit.serial + first->fit.parallel / workers));
    }
    const struct chart_series guides[] = {
        curve_series(&ideal, CHART_GUIDE, -1),
        curve_series(&fitted, CHART_GUIDE, page_colour(page, first->speedup.name.text))};
    bool with_fit = first->fit.outcome == AMDAHL_FITS && (scaling->count == 1 || !first[1].leading);
    draw(page, scaling, false, caption, guides, 1 + with_fit);
}

void scaling_draw_efficiency(struct page *page, const struct scaling *scaling,
                             struct caption caption) {
    if (scaling->count == 0)
        return;
    struct curve ideal = all_counts(scaling);
    ideal.name = label_of("%s", SAY("Ideal", "理想值"));
    const struct chart_series guide = curve_series(&ideal, CHART_GUIDE, -1);
    draw(page, scaling, true, caption, &guide, 1);
}

static void write_findings(struct page *page, const struct family *family) {
    const struct point *widest = family->widest;
    const char *name = family->speedup.name.text, *workers = scaling_workers_name(page, family);
    if (widest && widest != family->base) {
        double from = workers_of(family, family->base), to = workers_of(family, widest);
        struct label step = SAY(label_of("going from %.0f to %.0f %s", from, to, workers),
                                label_of("%s从 %.0f 变为 %.0f", workers, from, to));
        page_item(page,
                  SAY("%s: %s gave a speed-up of %s, an efficiency of %s.",
                      "%s：%s，加速比为 %s，并行效率为 %s。"),
                  name, step.text, sweep_ratio_text(family->base->median / widest->median).text,
                  sweep_percent_text(widest->efficiency).text);
    }
    scaling_write_amdahl(page, family, "");
    if (family->fit.outcome == AMDAHL_FITS && family->fitted < family->speedup.count)
        page_item(page,
                  SAY("Points left out of the fit for having more %s than CPUs: %zu.",
                      "%s多于 CPU 数的点未参与拟合，共 %zu 个。"),
                  workers, family->speedup.count - family->fitted);
}

void report_scaling(struct page *page, const struct sweep *sweep) {
    struct scaling scaling;
    scaling_gather(page, &scaling, sweep);
    if (scaling.count == 0)
        return;
    page_subheading(page, "%s", SAY("Scaling on the CPU", "CPU 可扩展性"));
    for (size_t i = 0; i < scaling.count && scaling.families[i].leading; i++)
        write_findings(page, &scaling.families[i]);
    scaling_draw_speedup(
        page, &scaling,
        (struct caption){label_of("speedup"), label_of("%s", SAY("Speed-up", "加速比"))});
    scaling_draw_efficiency(
        page, &scaling,
        (struct caption){label_of("efficiency"), label_of("%s", SAY("Efficiency", "并行效率"))});
}
