/* The order of the lab's page, and its sections on what was run and how. */
#include "apps/lab/coursework/methods.h"
#include "apps/lab/coursework/sections.h"

static void write_head(struct page *page, const struct coursework *coursework) {
    const struct sweep *about = coursework->sweeps;
    page_title(page, coursework->title[0] ? coursework->title
                                          : SAY("Computing π in parallel", "π 的并行计算实验报告"));
    page_paragraph(page, "%s%s%.*s", coursework->author, coursework->author[0] ? " · " : "",
                   sweep_day_length(about), about->date);
    page_heading(page, "%s", SAY("Environment", "实验环境"));
    report_machine(page, about);
    page_command(page, about->command_line);
}

static void write_models(struct page *page, const struct sweep *about) {
    static const char *const models[][LANGUAGES] = {
        {"Serial: one thread adds all the chunks.", "串行：一个线程累加全部分块。"},
        {"OpenMP: the threads of a parallel region take ranges of chunks as they come free, and "
         "their sums are added at the end.",
         "OpenMP：并行区内的各线程空闲时领取一段分块，最后把各自的部分和相加。"},
        {"MPI: each rank is a process of one thread. Rank 0 hands out ranges by message, works "
         "too, "
         "and adds the sums that come back.",
         "MPI：每个进程一个线程。0 号进程用消息分发区间，自己也参与计算，并汇总返回的部分和。"},
        {"CUDA and OpenCL: each of the grid × block threads strides over the chunks, and their "
         "sums "
         "are reduced on the device.",
         "CUDA 与 OpenCL：“网格 × 线程块”个线程按固定步长遍历分块，部分和在设备上归约。"}};
    page_subheading(page, "%s", SAY("How the work is split and timed", "任务划分与计时"));
    page_paragraph(
        page, "%s",
        SAY("The terms are cut into chunks of about a thousand. Each chunk's sum becomes "
            "an integer, so every split gives the same bits.",
            "各项按约一千项一块切分，每块的和转为整数后再相加，因此任何划分方式的结果都"
            "逐位相同。"));
    for (size_t i = 0; i < sizeof models / sizeof *models; i++)
        page_item(page, "%s", models[i][page->language]);
    page_paragraph(page,
                   SAY("A time is the wall-clock median of up to %s runs after a warm-up, without "
                       "starting the device or the ranks. Speed-up is the serial time over a row's "
                       "own. Efficiency is the speed-up over the number of threads or ranks. The "
                       "error is the distance from π.",
                       "耗时为预热后至多 %s 次运行的墙钟时间中位数，不含设备或进程的启动时间。"
                       "加速比是串行耗时与该行耗时之比，并行效率是加速比除以线程数或进程数，误差是"
                       "与 π 的偏差。"),
                   sweep_count_text(about->repeat).text);
}

static void write_methods(struct page *page, const struct coursework *coursework) {
    page_heading(page, "%s", SAY("Methods", "实验方法"));
    EACH_METHOD(sweep, coursework) {
        const struct method *method = method_of_workload(sweep->workload);
        page_subheading(page, SAY("%s, n = %s", "%s，n = %s"), method->title[page->language],
                        count_grouped(sweep->points->size).text);
        page_formula(page, method->formula);
        page_paragraph(page, "%s", method->description[page->language]);
    }
    write_models(page, coursework->sweeps);
}

static void write_launches(struct page *page, const struct coursework *coursework) {
    const struct sweep *sweep = &coursework->sweeps[coursework->part_counts[PART_MODELS]];
    page_heading(page, "%s", SAY("Grid and block", "网格与线程块"));
    if (!coursework->part_counts[PART_LAUNCHES]) {
        page_paragraph(page, "%s",
                       SAY("Not measured: that takes CUDA or OpenCL.",
                           "未测量：这一部分需要 CUDA 或 OpenCL。"));
        return;
    }
    page_paragraph(page,
                   SAY("%s on %s, with %s. A launch has a grid of blocks, and each block has its "
                       "threads. Too few of either leave most of a GPU idle.",
                       "%s，%s，%s。一次启动包含一个由线程块组成的网格，每个线程块又包含若干线程；"
                       "两者太少时，GPU 的大部分都会闲置。"),
                   label_method(page, sweep->workload), label_model(page, sweep->points).text,
                   label_size(page, sweep, sweep->points->size).text);
    report_launches(page, sweep, false);
    page_data_table(page, "grid-and-block",
                    SAY(">Grid|>Block|>Time|>Spread|Status", ">网格|>线程块|>耗时|>波动|状态"));
    EACH_POINT(point, sweep) {
        cell_count(page, point->grid);
        cell_count(page, point->block);
        cell_time(page, point->median);
        cell_spread(page, point);
        cell_status(page, point->status);
    }
}

static void write_errors(struct page *page, const struct sweep *sweep) {
    EACH_POINT(point, sweep) {
        if (point->model != MODEL_SERIAL)
            continue;
        page_cell(page, "%s", label_method(page, sweep->workload));
        cell_count(page, point->size);
        page_number(page, point->value, point_value_text(point).text);
        cell_error(page, point->error);
        cell_error(page, point->expected_error);
    }
}

static void write_convergence(struct page *page, const struct coursework *coursework) {
    report_accuracy(page, coursework->sweeps, coursework->count);
    page_data_table(
        page, "errors",
        SAY("Method|>Terms|>Value|>Error|>Error in theory", "方法|>项数|>结果|>误差|>理论误差"));
    const struct sweep *end = coursework->sweeps + coursework->count;
    EACH_METHOD(sweep, coursework) {
        for (const struct sweep *fewer = end - coursework->part_counts[PART_CONVERGENCE];
             fewer < end; fewer++)
            if (fewer->workload == sweep->workload)
                write_errors(page, fewer);
        write_errors(page, sweep);
    }
}

milu_status coursework_write(struct page *page, const struct coursework *coursework) {
    write_head(page, coursework);
    write_methods(page, coursework);
    coursework_write_results(page, coursework);
    coursework_write_programs(page, coursework);
    coursework_write_scaling(page, coursework);
    write_launches(page, coursework);
    write_convergence(page, coursework);
    coursework_write_findings(page, coursework);
    return page_commit(page);
}
