/* The frame of a report: summary, environment and method, then a section for each workload. */
#include <stdlib.h>

#include "apps/lab/report/parts.h"
#include "apps/lab/report/scaling.h"
#include "apps/lab/sweep/merge.h"

static void write_validation(struct page *page, const struct sweep *sweeps, size_t count) {
    size_t points[POINT_STATUSES] = {0}, all = 0;
    for (size_t i = 0; i < count; i++) {
        all += sweeps[i].count;
        EACH_POINT(point, &sweeps[i]) {
            points[point->status]++;
        }
    }
    page_item(page,
              SAY("Points timed and validated: %zu of %zu.",
                  "已计时并通过校验的测量点：%zu 个，共 %zu 个。"),
              points[POINT_OK] + points[POINT_OVERSUBSCRIBED], all);
    for (enum point_status status = POINT_OK + 1; status < POINT_STATUSES; status++)
        if (points[status])
            page_item(page, SAY("Points marked “%s”: %zu.", "标为“%s”的测量点：%zu 个。"),
                      label_status(page, status), points[status]);
}

static void write_summary(struct page *page, const struct sweep *sweeps, size_t count,
                          bool several_machines) {
    page_heading(page, "%s", SAY("Summary", "概要"));
    page_table(page, "summary",
               label_of(SAY("Workload|%s>Size|Fastest|>Time|>Speed-up|Against",
                            "任务|%s>规模|最快配置|>耗时|>加速比|基准"),
                        several_machines ? SAY("Machine|", "机器|") : "")
                   .text);
    for (size_t i = 0; i < count; i++) {
        const struct sweep *sweep = &sweeps[i];
        uint64_t size = sweep_size_up_to(sweep, UINT64_MAX);
        const struct point *best = sweep_fastest(sweep, size);
        page_cell(page, "%zu. %s", i + 1, sweep->workload);
        if (several_machines)
            page_cell(page, "%s", sweep_machine_name(sweep));
        cell_count(page, size);
        page_cell(page, "%s", best ? label_setup(page, best).text : "-");
        cell_time(page, best ? best->median : NAN);
        cell_ratio(page, best ? best->speedup : NAN);
        page_cell(page, "%s", best ? label_setup(page, sweep_baseline(sweep, size)).text : "-");
    }
    write_validation(page, sweeps, count);
}

static void write_fact(struct page *page, const char *name, const char *value) {
    if (value[0])
        page_fact(page, name, "%s", value);
}

void report_machine(struct page *page, const struct sweep *sweep) {
    const struct sweep_machine *machine = &sweep->machine;
    page_facts(page, "environment");
    write_fact(page, SAY("Host", "主机"), machine->host);
    write_fact(page, "CPU", machine->cpu);
    write_fact(page, SAY("Logical CPUs", "可用逻辑 CPU"), sweep_count_text(machine->cpus).text);
    write_fact(page, SAY("Instructions", "指令集"), machine->isa);
    if (machine->memory_bytes)
        write_fact(page, SAY("Memory", "内存"), count_bytes(machine->memory_bytes).text);
    write_fact(page, "GPU", machine->gpu);
    write_fact(page, "CUDA", machine->cuda);
    write_fact(page, "OpenCL", machine->opencl);
    write_fact(page, "MPI", machine->mpi);
    write_fact(page, SAY("System", "操作系统"), machine->system);
    write_fact(page, SAY("Compiler", "编译器"), machine->compiler);
    write_fact(page, "milu", sweep->version);
}

static void write_environment(struct page *page, const struct sweep *sweeps, size_t count,
                              bool several_machines) {
    page_heading(page, "%s", SAY("Environment", "实验环境"));
    for (const struct sweep *sweep = sweeps; sweep < sweeps + count; sweep++) {
        const struct sweep *first = sweeps;
        while (!sweep_same_machine(first, sweep))
            first++;
        if (first == sweep && several_machines)
            page_subheading(page, "%s", sweep_machine_name(sweep));
        if (first == sweep)
            report_machine(page, sweep);
    }
}

static void write_method(struct page *page, const struct sweep *sweeps, size_t count) {
    static const char *const lines[][LANGUAGES] = {
        {"Each point is run once to warm up and then timed repeatedly. Its time is the median "
         "wall-clock time of the computation, without starting the device or the ranks. The spread "
         "is half the range of the runs, over the median.",
         "每个测量点先预热一次，再重复计时。耗时取计算部分墙钟时间的中位数，不含设备或进程的启动"
         "时间。波动为各次耗时极差的一半与中位数之比。"},
        {"Every run is validated. Runs of one size must agree bit for bit, and an estimate must "
         "lie "
         "within its error bound. A kernel is compared with a reference.",
         "每次运行都经过校验：同一规模的结果必须逐位一致，估计值必须落在误差界之内；核函数则与参考"
         "结果比对。"},
        {"Speed-up is the time of the first timed point of the same size over the point's own. "
         "Efficiency is the speed-up over the first CPU point, divided by the factor by which the "
         "threads or ranks grew. A GPU launch is written as grid × block.",
         "加速比是同一规模下第一个有效测量点的耗时与该点耗时之比。并行效率是相对第一个 CPU "
         "测量点的加速比除以线程数或进程数的倍数。GPU 启动配置写作“网格 × 线程块”。"}};
    page_heading(page, "%s", SAY("Method", "实验方法"));
    for (size_t i = 0; i < sizeof lines / sizeof *lines; i++)
        page_item(page, "%s", lines[i][page->language]);
    if (sweeps_have_programs(sweeps, count))
        page_item(page, "%s",
                  SAY("A user's program is different: its time includes its start, and its value "
                      "is checked to the digits that it printed.",
                      "自编程序与此不同：耗时包含启动时间，结果按打印出的位数校验。"));
}

static struct label sweep_title(const struct page *page, const struct sweep *sweep, size_t number,
                                bool several_machines) {
    if (several_machines)
        return label_of(SAY("%zu. %s on %s", "%zu. %s（%s）"), number, sweep->workload,
                        sweep_machine_name(sweep));
    return label_of("%zu. %s", number, sweep->workload);
}

static void write_points(struct page *page, const struct sweep *sweep) {
    struct count_text repeat = sweep_count_text(sweep->repeat);
    if (sweep->is_bench)
        page_paragraph(page,
                       SAY("Measured on %.*s. Timed runs a point: up to %s. A point with one long "
                           "run has no warm-up. To reproduce it:",
                           "测量于 %.*s。每个测量点至多计时 %s "
                           "次；只运行一次的长耗时测量点不预热。复现命令："),
                       sweep_day_length(sweep), sweep->date, repeat.text);
    else
        page_paragraph(page,
                       SAY("Measured on %.*s. Timed runs a point: %s, within %s. To reproduce it:",
                           "测量于 %.*s。每个测量点计时 %s 次，限时 %s。复现命令："),
                       sweep_day_length(sweep), sweep->date, repeat.text,
                       count_duration(sweep->time_limit).text);
    page_command(page, sweep->command_line);
    report_table(page, sweep);
}

static void write_shared_parts(struct page *page, const struct sweep *sweep) {
    report_ranking(page, sweep);
    report_scaling(page, sweep);
    report_sizes(page, sweep);
}

/* Several sweeps of a workload share their charts, and each keeps its table and its heat maps. */
static void write_workload(struct page *page, const struct sweep *sweeps,
                           const struct merged_sweep *merged, bool several_machines) {
    bool alone = merged->member_count == 1;
    if (!alone) {
        page_heading(page, SAY("%s: %zu sweeps together", "%s：%zu 组测量的对比"),
                     merged->sweep.workload, merged->member_count);
        write_shared_parts(page, &merged->sweep);
    }
    for (size_t i = 0; i < merged->member_count; i++) {
        const struct sweep *sweep = &sweeps[merged->members[i]];
        page_heading(page, "%s",
                     sweep_title(page, sweep, merged->members[i] + 1, several_machines).text);
        write_points(page, sweep);
        if (alone)
            write_shared_parts(page, &merged->sweep);
        report_launches(page, sweep, true);
        report_stages(page, sweep);
    }
}

milu_status report_write(struct page *page, const char *title, const char *author,
                         const struct sweep *sweeps, size_t count, struct sweep_list references) {
    bool several_machines = false, taken[SWEEPS_MAX] = {0};
    for (size_t i = 1; i < count; i++)
        several_machines |= !sweep_same_machine(sweeps, &sweeps[i]);
    const char *usual_title = count == 1 && sweeps->is_bench
                                  ? SAY("milu benchmark", "milu 基准测试")
                                  : SAY("milu scaling report", "milu 并行性能报告");
    page_title(page, title ? title : usual_title);
    if (author)
        page_paragraph(page, "%s", author);
    write_summary(page, sweeps, count, several_machines);
    for (const struct sweep *sweep = sweeps; sweep < sweeps + count; sweep++) {
        const char *name =
            several_machines ? sweep_machine_name(sweep) : SAY("This machine", "本机");
        if (sweep->is_bench)
            TRY(report_references(page, sweep, name, references));
    }
    write_environment(page, sweeps, count, several_machines);
    write_method(page, sweeps, count);
    for (size_t i = 0; i < count; i++) {
        if (taken[i])
            continue;
        struct merged_sweep *merged;
        TRY(sweep_merge(page->context, &merged, sweeps, count, taken));
        write_workload(page, sweeps, merged, several_machines);
        free(merged);
    }
    report_accuracy(page, sweeps, count);
    return page_commit(page);
}
