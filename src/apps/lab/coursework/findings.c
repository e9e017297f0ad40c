/* What the lab's points show. Every sentence is computed from them. */
#include "apps/lab/coursework/sections.h"

static bool is_own(const struct point *point) {
    return point->model != MODEL_PROGRAM;
}

/* Of one model, or of all milu's own for MODEL_NONE. */
static const struct point *fastest_of(const struct sweep *sweep, enum model model) {
    const struct point *best = NULL;
    EACH_POINT(point, sweep) {
        if ((model ? point->model == model : is_own(point)) && point_is_timed(point) &&
            (!best || point->median < best->median))
            best = point;
    }
    return best;
}

static struct label scaling_sentence(const struct page *page, const struct sweep *sweep,
                                     enum model model) {
    const struct point *best = fastest_of(sweep, model);
    if (!best)
        return (struct label){""};
    return label_of(SAY(" %s: speed-up %s, efficiency %s.", "%s：加速比 %s，并行效率 %s。"),
                    label_setup(page, best).text, sweep_ratio_text(best->speedup).text,
                    sweep_percent_text(best->efficiency).text);
}

static void write_speed(struct page *page, const struct sweep *sweep) {
    const struct point *best = fastest_of(sweep, MODEL_NONE);
    if (!best)
        return;
    const struct point *base = sweep_baseline(sweep, best->size);
    struct label doubt = {""};
    EACH_POINT(point, sweep) {
        if (is_own(point) && point->model != best->model && point_is_timed(point) &&
            point->fastest <= best->slowest)
            doubt = label_of(
                SAY(", though its runs overlap those of %s", "（但与 %s 的耗时范围有重叠）"),
                label_model(page, point).text);
    }
    struct label against = {""};
    if (base != best)
        against = label_of(SAY(", against %s for %s", "；基准耗时 %s（%s）"),
                           sweep_time_text(base->median).text,
                           base->model == MODEL_SERIAL ? SAY("the serial code", "串行")
                                                       : label_setup(page, base).text);
    page_item(page,
              SAY("%s: %s was the fastest%s. It took %s%s.%s%s", "%s：%s 最快%s，耗时 %s%s。%s%s"),
              label_method(page, sweep->workload), label_model(page, best).text, doubt.text,
              sweep_time_text(best->median).text, against.text,
              scaling_sentence(page, sweep, MODEL_OPENMP).text,
              scaling_sentence(page, sweep, MODEL_MPI).text);
}

static void write_accuracy(struct page *page, const struct coursework *coursework) {
    const struct sweep *closest = NULL, *furthest = NULL;
    double least_error = INFINITY, most_error = -1;
    EACH_METHOD(sweep, coursework) {
        const struct point *point = fastest_of(sweep, MODEL_NONE);
        if (point && point->error < least_error) {
            least_error = point->error;
            closest = sweep;
        }
        if (point && point->error > most_error) {
            most_error = point->error;
            furthest = sweep;
        }
    }
    if (closest && furthest && closest != furthest)
        page_item(
            page,
            SAY("The method decides the accuracy, and the model only the time. The closest to "
                "π was %s, within %s; the furthest was %s, at %s.",
                "精度由方法决定，并行模型只影响耗时。最接近 π 的是%s，误差 %s；偏差最大的是"
                "%s，误差 %s。"),
            label_method(page, closest->workload), sweep_error_text(least_error).text,
            label_method(page, furthest->workload), sweep_error_text(most_error).text);
}

struct tally {
    size_t timed, noisy, oversubscribed, wrong, programs, right_programs;
};

static struct tally take_tally(const struct coursework *coursework) {
    struct tally tally = {0};
    EACH_METHOD(sweep, coursework) {
        EACH_POINT(point, sweep) {
            tally.timed += point_is_timed(point);
            tally.noisy += point_is_noisy(point);
            tally.oversubscribed += point->status == POINT_OVERSUBSCRIBED;
            tally.wrong += is_own(point) && point->status == POINT_WRONG;
            if (!is_own(point) && point == coursework_representative(sweep, point)) {
                tally.programs++;
                tally.right_programs += point_is_timed(point);
            }
        }
    }
    return tally;
}

/* "Leibniz series, OpenMP, 4 threads" */
static struct label label_where(const struct page *page, const struct sweep *sweep,
                                const struct point *point) {
    return label_of(SAY("%s, %s", "%s，%s"), label_method(page, sweep->workload),
                    label_setup(page, point).text);
}

void coursework_write_findings(struct page *page, const struct coursework *coursework) {
    struct tally tally = take_tally(coursework);
    page_heading(page, "%s", SAY("Findings", "结论"));
    EACH_METHOD(sweep, coursework) {
        write_speed(page, sweep);
    }
    if (tally.timed && !tally.wrong)
        page_item(
            page, "%s",
            SAY("For each method, all of milu's models that ran gave the same sum, bit for bit.",
                "对每种方法，milu 已运行的各模型得到的和逐位相同。"));
    write_accuracy(page, coursework);
    if (tally.programs)
        page_item(page,
                  SAY("The author's programs that passed every check: %zu of %zu.",
                      "通过全部检查的自编程序：%zu 个，共 %zu 个。"),
                  tally.right_programs, tally.programs);
    if (tally.oversubscribed)
        page_item(page,
                  SAY("Rows with more workers than this machine has CPUs, where no gain is to be "
                      "expected: %zu.",
                      "有 %zu 行的并行路数多于本机的 CPU 数，不应期待加速。"),
                  tally.oversubscribed);
    if (tally.noisy)
        page_item(
            page,
            SAY("Rows whose runs were uneven by more than a quarter: %zu of %zu. Close other "
                "programs, or raise --terms.",
                "有 %zu 行（共 %zu 行）的耗时波动超过四分之一。可关闭其他程序，或增大 --terms。"),
            tally.noisy, tally.timed);
    for (const struct sweep *sweep = coursework->sweeps;
         sweep < coursework->sweeps + coursework->count; sweep++) {
        EACH_POINT(point, sweep) {
            if (is_own(point) && !point_is_timed(point) && point->status != POINT_UNAVAILABLE)
                report_remark(page, sweep, point, label_where(page, sweep, point).text);
        }
    }
}
