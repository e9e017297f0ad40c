/* The user's programs: what each one is, and the verdict on it. */
#include "apps/lab/coursework/methods.h"
#include "apps/lab/coursework/sections.h"
#include "apps/lab/judge/reference.h"

static bool stands_for_program(const struct sweep *sweep, const struct point *point) {
    return point->model == MODEL_PROGRAM && point == coursework_representative(sweep, point);
}

static void write_fault(struct page *page, const struct point *point) {
    const struct user_program *program = &point->program;
    struct label code = {""};
    if (program->verdict.diagnosis == DIAGNOSIS_CRASH)
        code = label_of(SAY(" Its exit code was %s.", "退出码为 %s。"),
                        count_grouped(program->exit_code).text);
    page_item(page, SAY("%s: %s. %s%s%s", "%s：%s。%s%s%s"), label_setup(page, point).text,
              label_status(page, point->status),
              verdict_evidence(&program->verdict, program->decimals, page->language).text,
              diagnosis_text(program->verdict.diagnosis, page->language), code.text);
}

static void write_success(struct page *page, const struct sweep *sweep, const struct point *best) {
    const struct point *first = best; /* the user's own baseline */
    EACH_POINT(point, sweep) {
        if (point < first && point->model == MODEL_PROGRAM && point_is_timed(point))
            first = point;
    }
    struct label against = {""}, start = {""};
    if (first != best)
        against = label_of(
            SAY(" It has %s times the speed of %s.", "速度是基准的 %s 倍，基准为%s。"),
            sweep_ratio_text(first->median / best->median).text, label_setup(page, first).text);
    if (best->program.start_seconds > best->median / 20)
        start = label_of(SAY(" About %s of that goes to starting up.", "其中启动约需 %s。"),
                         count_duration(fmin(best->program.start_seconds, best->median)).text);
    page_item(page, SAY("%s: right, in %s.%s%s %s", "%s：结果正确，耗时 %s。%s%s%s"),
              label_setup(page, best).text, sweep_time_text(best->median).text, start.text,
              against.text,
              method_caveat(method_of_workload(sweep->workload), best, page->language));
}

static void write_verdicts(struct page *page, const struct sweep *sweep) {
    EACH_POINT(point, sweep) {
        if (!stands_for_program(sweep, point))
            continue;
        if (point->program.verdict.diagnosis)
            write_fault(page, point);
        else if (point_is_timed(point))
            write_success(page, sweep, point);
        else
            page_item(page, SAY("%s: not finished within %s. %s", "%s：未能在 %s 内完成。%s"),
                      label_setup(page, point).text, count_duration(sweep->time_limit).text,
                      method_caveat(method_of_workload(sweep->workload), point, page->language));
    }
}

void coursework_write_programs(struct page *page, const struct coursework *coursework) {
    if (!sweeps_have_programs(coursework->sweeps, coursework->count))
        return;
    page_heading(page, "%s", SAY("The author's programs", "自编程序"));
    page_paragraph(
        page,
        SAY("A value is held against the exact finite sum, to the digits that were printed, or for "
            "Monte Carlo within %d standard deviations. A small prime number of terms is tried "
            "too. "
            "A program's time is that of its whole process, start-up included. Its speed-up in the "
            "tables is against milu's serial code, while its efficiency and its scaling curve are "
            "against its own time on the fewest workers.",
            "结果按打印出的位数与有限项的精确和比对，蒙特卡罗则要求落在 %d "
            "个标准差之内；此外还用一个较小的质数作项数试算。程序的耗时按整个进程计，包含启动时间。"
            "表中的加速比相对 milu 的串行代码，并行效率和可扩展性曲线则相对程序自己在最少路数下的"
            "耗时。"),
        MONTE_CARLO_DEVIATIONS);
    page_table(page, "programs",
               SAY("Program|Method|Status|Command|Output", "程序|方法|状态|命令|输出"));
    EACH_METHOD(sweep, coursework) {
        EACH_POINT(point, sweep) {
            if (!stands_for_program(sweep, point))
                continue;
            page_cell(page, "%s", label_model(page, point).text);
            page_cell(page, "%s", label_method(page, sweep->workload));
            cell_status(page, point->status);
            page_cell_as(page, CELL_COMMAND, "%s", point->program.command);
            page_cell(page, "%s", point->program.output);
        }
    }
    EACH_METHOD(sweep, coursework) {
        write_verdicts(page, sweep);
    }
}
