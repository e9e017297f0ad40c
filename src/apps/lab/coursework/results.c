/* The lab's table of methods against models, and its scaling over threads and ranks. */
#include <string.h>

#include "apps/lab/coursework/absence.h"
#include "apps/lab/coursework/methods.h"
#include "apps/lab/coursework/sections.h"
#include "apps/lab/report/scaling.h"

static bool has_fault(const struct point *point) {
    return point->status == POINT_WRONG || point->status == POINT_FAILED ||
           point->program.verdict.diagnosis;
}

const struct point *coursework_representative(const struct sweep *sweep,
                                              const struct point *point) {
    const struct point *best = NULL;
    EACH_POINT(other, sweep) {
        if (!point_same_kind(other, point))
            continue;
        if (has_fault(other))
            return other;
        if (!best ||
            (point_is_timed(other) && (!point_is_timed(best) || other->median < best->median)))
            best = other;
    }
    return best;
}

static struct caption caption_of(const struct page *page, const struct sweep *sweep,
                                 const char *name, const char *title) {
    return (struct caption){
        label_of("%s-%s", name, method_name(sweep)),
        label_of(SAY("%s: %s", "%s：%s"), label_method(page, sweep->workload), title)};
}

static void write_row(struct page *page, const struct sweep *sweep, const struct point *point,
                      bool with_value) {
    page_cell(page, "%s", label_method(page, sweep->workload));
    page_cell(page, "%s", label_model(page, point).text);
    cell_count(page, point_shown_workers(point));
    if (with_value) {
        page_number(page, point->value, point_value_text(point).text);
        cell_error(page, point->error);
    }
    cell_time(page, point->median);
    if (!with_value)
        cell_spread(page, point);
    cell_ratio(page, point->speedup);
    cell_percent(page, point->efficiency);
    cell_status(page, point->status);
}

static void write_absent_row(struct page *page, const char *method, const struct point *point) {
    struct absence absence = absence_explain(point->model, point->note, page->language);
    page_cell(page, "%s", method);
    page_cell(page, "%s", label_model(page, point).text);
    page_cell_as(page, CELL_REMARK, SAY("Unavailable: %s; %s.", "不可用：%s。%s。"),
                 absence.cause.text, absence.remedy);
}

/* Such a model has one row for all the methods. */
static bool absent_throughout(const struct coursework *coursework, const struct point *absent) {
    size_t methods = 0;
    EACH_METHOD(sweep, coursework) {
        EACH_POINT(point, sweep) {
            methods += point->model == absent->model && point->status == POINT_UNAVAILABLE &&
                       strcmp(point->note, absent->note) == 0;
        }
    }
    return methods > 1 && methods == coursework->part_counts[PART_MODELS];
}

void coursework_write_results(struct page *page, const struct coursework *coursework) {
    page_heading(page, "%s", SAY("Results", "实验结果"));
    page_paragraph(page,
                   SAY("Each model is shown at its fastest count of workers: threads, ranks or GPU "
                       "threads. milu's own serial code is vectorised (%s) and tuned, so a plain "
                       "loop is often many times slower with nothing wrong in it.",
                       "每种模型取其最快的并行路数（线程数、进程数或 GPU 线程数）。milu "
                       "自己的串行代码经过向量化（%s）和调优，普通的循环比它慢很多倍是正常的。"),
                   coursework->sweeps->machine.isa);
    page_table(page, "results",
               SAY("Method|Model|>Workers|>Value|>Error|>Time|>Speed-up|>Efficiency|Status",
                   "方法|模型|>并行路数|>结果|>误差|>耗时|>加速比|>并行效率|状态"));
    EACH_METHOD(sweep, coursework) {
        EACH_POINT(point, sweep) {
            if (point->status != POINT_UNAVAILABLE) {
                if (point == coursework_representative(sweep, point))
                    write_row(page, sweep, point, true);
            } else if (!absent_throughout(coursework, point)) {
                write_absent_row(page, label_method(page, sweep->workload), point);
            }
        }
    }
    EACH_POINT(point, coursework->sweeps) {
        if (point->status == POINT_UNAVAILABLE && absent_throughout(coursework, point))
            write_absent_row(page, SAY("All", "全部"), point);
    }
    EACH_METHOD(sweep, coursework) {
        report_draw_times(
            page, sweep, sweep->points->size,
            caption_of(page, sweep, "times", SAY("time and speed-up", "耗时与加速比")), true);
    }
}

static void write_fits(struct page *page, const struct coursework *coursework) {
    struct scaling scaling;
    struct family unfitted = {0}; /* with too few points, the same holds for every curve */
    bool fitted_any = false;
    EACH_METHOD(sweep, coursework) {
        scaling_gather(page, &scaling, sweep);
        for (const struct family *family = scaling.families;
             family < scaling.families + scaling.count; family++) {
            struct label prefix =
                label_of(SAY("%s, %s: ", "%s，%s："), label_method(page, sweep->workload),
                         family->speedup.name.text);
            if (family->fit.outcome == AMDAHL_TOO_FEW)
                unfitted = *family;
            else
                scaling_write_amdahl(page, family, prefix.text);
            fitted_any |= family->fit.outcome != AMDAHL_TOO_FEW;
        }
    }
    if (unfitted.member)
        scaling_write_amdahl(page, &unfitted,
                             fitted_any ? SAY("For the other curves, ", "其余曲线") : "");
}

void coursework_write_scaling(struct page *page, const struct coursework *coursework) {
    struct scaling scaling;
    page_heading(page, "%s", SAY("Scaling over threads and ranks", "线程与进程的可扩展性"));
    page_table(page, "scaling",
               SAY("Method|Model|>Workers|>Time|>Spread|>Speed-up|>Efficiency|Status",
                   "方法|模型|>并行路数|>耗时|>波动|>加速比|>并行效率|状态"));
    EACH_METHOD(sweep, coursework) {
        EACH_POINT(point, sweep) {
            if (point_is_on_cpu(point) && point->threads && point->status != POINT_UNAVAILABLE)
                write_row(page, sweep, point, false);
        }
    }
    EACH_METHOD(sweep, coursework) {
        scaling_gather(page, &scaling, sweep);
        scaling_draw_speedup(page, &scaling,
                             caption_of(page, sweep, "speedup", SAY("speed-up", "加速比")));
    }
    EACH_METHOD(sweep, coursework) {
        scaling_gather(page, &scaling, sweep);
        scaling_draw_efficiency(
            page, &scaling, caption_of(page, sweep, "efficiency", SAY("efficiency", "并行效率")));
    }
    write_fits(page, coursework);
}
