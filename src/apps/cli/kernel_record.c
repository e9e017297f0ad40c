#include "apps/cli/kernel_record.h"

#include <stdio.h>
#include <string.h>

void kernel_record_stages(struct record *record, const struct sum_seconds *seconds) {
    record_set_real(record, "seconds.start", seconds->start);
    record_set_real(record, "seconds.allocate", seconds->allocate);
    record_set_real(record, "seconds.copy_in", seconds->copy_in);
    record_set_real(record, "seconds.kernel", seconds->kernel);
    record_set_real(record, "seconds.copy_out", seconds->copy_out);
    if (seconds->grid) {
        record_set_count(record, "grid", seconds->grid);
        record_set_count(record, "block", seconds->block);
    }
}

void kernel_record_rate(struct record *record, const char *key, double amount, double seconds) {
    if (amount > 0)
        record_set_real(record, key, amount / seconds / 1e9);
}

static void record_output(struct record *record, const struct kernel_result *result) {
    json_t *output = json_array();
    for (uint64_t i = 0; i < result->rows; i++) {
        json_t *row = result->columns > 1 ? json_array() : output;
        for (uint64_t k = 0; k < result->columns; k++)
            record->incomplete |=
                json_array_append_new(row, json_real(result->output[i * result->columns + k])) != 0;
        if (row != output)
            record->incomplete |= json_array_append_new(output, row) != 0;
    }
    record_set(record, "output", output);
}

/* Stops at a write error, which session_print then reports. */
static milu_status print_output(struct session *session, const struct kernel_result *result) {
    progress_erase(&session->progress);
    for (uint64_t i = 0; i < result->rows * result->columns && !ferror(stdout); i++) {
        printf("%.17g%c", result->output[i], (i + 1) % result->columns ? ' ' : '\n');
        TRY(context_poll(session->context));
    }
    return MILU_OK;
}

milu_status kernel_record_result(struct session *session, const struct kernel_result *result) {
    const struct option_values *options = &session->arguments.options;
    record_set_flag(&session->record, "ok", result->ok);
    record_set_real(&session->record, "value", result->value);
    if (!result->ok)
        return context_fail(session->context, MILU_WRONG,
                            "the result differs from the serial reference; test the hardware with "
                            "milu stress");
    if (options->print && options->json)
        record_output(&session->record, result);
    return options->print && !options->json ? print_output(session, result) : MILU_OK;
}

struct line {
    const char *name, *chinese_name;
    char text[96];
};

enum { LINES_MAX = 12 };

/* The lines of both the text output and the HTML report. A key that was not recorded gives none. */
static int lines_of(struct line *lines, const struct record *record) {
    static const struct {
        const char *name, *chinese_name, *key;
        int digits;
    } results[] = {{"value", "结果", "value", 17},
                   {"maximum", "最大值", "maximum", 17},
                   {"error", "误差", "error", 4},
                   {"energy drift", "能量漂移", "energy_drift", 4}};
    static const struct {
        const char *name, *chinese_name, *key, *bytes, *flops;
    } stages[] = {
        {"start", "启动", "seconds.start", "", ""},
        {"allocate", "分配内存", "seconds.allocate", "", ""},
        {"copy in", "拷入", "seconds.copy_in", "gb_per_second.copy_in", ""},
        {"kernel", "核函数", "seconds.kernel", "gb_per_second.kernel", "gflop_per_second"},
        {"copy out", "拷出", "seconds.copy_out", "gb_per_second.copy_out", ""}};
    struct line *line = lines;
    for (size_t i = 0; i < sizeof results / sizeof *results; i++) {
        *line = (struct line){.name = results[i].name, .chinese_name = results[i].chinese_name};
        snprintf(line->text, sizeof line->text, "%.*g", results[i].digits,
                 record_real(record, results[i].key));
        line += record_get(record, results[i].key) != NULL;
    }
    *line = (struct line){.name = "check", .chinese_name = "校验"};
    snprintf(line->text, sizeof line->text, "agrees with %s", record_text(record, "reference"));
    line++;
    for (size_t i = 0; i < sizeof stages / sizeof *stages; i++) {
        char bytes[32] = "", flops[32] = "";
        if (record_get(record, stages[i].bytes))
            snprintf(bytes, sizeof bytes, "  %.4g GB/s", record_real(record, stages[i].bytes));
        if (record_get(record, stages[i].flops))
            snprintf(flops, sizeof flops, "  %.4g GFLOP/s", record_real(record, stages[i].flops));
        *line = (struct line){.name = stages[i].name, .chinese_name = stages[i].chinese_name};
        snprintf(line->text, sizeof line->text, "%10.3f ms%s%s",
                 1e3 * record_real(record, stages[i].key), bytes, flops);
        line += record_get(record, stages[i].key) != NULL;
    }
    return (int)(line - lines);
}

/* Under --print the array has stdout to itself, and these lines join the summary. */
static void write_lines(FILE *stream, const struct record *record) {
    struct line lines[LINES_MAX];
    for (int i = 0, count = lines_of(lines, record); i < count; i++)
        fprintf(stream, "%-13s %s\n", lines[i].name, lines[i].text);
}

void kernel_print(const struct session *session) {
    if (!session->arguments.options.print)
        write_lines(stdout, &session->record);
}

void kernel_summarize(const struct session *session) {
    const struct record *record = &session->record;
    if (session->arguments.options.print)
        write_lines(stderr, record);
    fprintf(stderr, "%s of size %s in %s on %s\n", record_text(record, "kernel"),
            record_grouped(record, "size").text, record_duration(record, "seconds.total").text,
            session_device_text(session).text);
}

milu_status kernel_report(struct page *page, const struct session *session,
                          const struct orbits *orbits) {
    const struct record *record = &session->record;
    page_title(page, SAY("All-pairs gravity", "N 体引力模拟"));
    page_facts(page, "run");
    page_fact(page, SAY("bodies", "天体数"), "%s", record_grouped(record, "size").text);
    page_fact(page, SAY("steps", "步数"), "%s", record_grouped(record, "steps").text);
    page_fact(page, SAY("device", "设备"), "%s", session_device_text(session).text);
    const char *check_in_chinese = strcmp(record_text(record, "reference"), REFERENCE_SERIAL) == 0
                                       ? "与串行运行的结果一致"
                                       : "与串行重算最后一步的结果一致";
    struct line lines[LINES_MAX];
    for (int i = 0, count = lines_of(lines, record); i < count; i++) {
        const struct line *line = &lines[i];
        page_fact(
            page, i == 0 ? SAY("final energy", "最终能量") : SAY(line->name, line->chinese_name),
            "%s", SAY(line->text, strcmp(line->name, "check") ? line->text : check_in_chinese));
    }
    orbits_draw(page, orbits);
    return page_commit(page);
}
