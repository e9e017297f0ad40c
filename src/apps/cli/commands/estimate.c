#include "apps/cli/commands/estimate.h"

#include <stdio.h>
#include <string.h>

#include "api/request.h"
#include "apps/cli/commands.h"
#include "apps/cli/estimate_polygon.h"
#include "apps/lab/openmp.h"
#include "base/os/clock.h"

enum { DEFAULT_TERMS = 100000000 };

bool estimate_is_sum(const struct session *session) {
    return strcmp(session->arguments.operands[0], "polygon") != 0;
}

static void record_job(struct record *record, const struct sum_job *job) {
    record_set_text(record, "method", sum_formula_name(job->formula));
    record_set_count(record, "terms", job->terms);
    if (job->formula == SUM_MONTECARLO)
        record_set_wide(record, "seed", job->seed);
}

milu_status estimate_request(struct session *session, struct sum_job *job) {
    struct context *context = session->context;
    const struct option_values *options = &session->arguments.options;
    const char *method = session->arguments.operands[0];
    TRY(option_parse_choice(context, &(int){0}, method, "method", REQUEST_METHODS "|polygon"));
    if (!estimate_is_sum(session))
        return context_fail(context, MILU_INVALID,
                            "polygon is a chain of steps and cannot be split; run milu estimate "
                            "polygon by itself");
    if (options->given[OPTION_DOUBLINGS])
        return context_fail(context, MILU_INVALID, "--doublings is for polygon; use --terms");
    if (options->given[OPTION_SEED] && strcmp(method, "montecarlo") != 0)
        return context_fail(context, MILU_INVALID,
                            "%s draws no random numbers; leave out --seed, or use montecarlo",
                            method);
    TRY(request_estimate(context, job, &options->compute, method,
                         options->terms ? options->terms : DEFAULT_TERMS));
    record_job(&session->record, job);
    return MILU_OK;
}

void estimate_record(struct record *record, const struct sum_job *job,
                     const struct accumulator *sum) {
    struct estimate estimate;
    estimate_finish(&estimate, sum, job);
    record_job(record, job);
    record_set_real(record, "value", estimate.value);
    record_set_text(record, "sum", estimate.sum);
    record_set_real(record, "error", estimate.error);
    record_set_real(record, "expected_error", estimate.expected_error);
    if (job->formula == SUM_MONTECARLO || job->formula == SUM_HALTON)
        record_set_count(record, "hits", estimate.hits);
    if (job->formula == SUM_MONTECARLO) {
        record_set_real(record, "interval.confidence", 0.95);
        record_set_real(record, "interval.low", estimate.low);
        record_set_real(record, "interval.high", estimate.high);
    }
}

static milu_status run(struct session *session) {
    struct context *context = session->context;
    if (!estimate_is_sum(session))
        return polygon_run(session);
    struct sum_job job = {0};
    TRY(estimate_request(session, &job));
    context->device.kind = sum_device(context, &job);
    if (context->device.kind == DEVICE_CPU)
        TRY(openmp_start(context));

    struct accumulator sum = {0};
    struct sum_seconds seconds;
    double started = clock_seconds();
    milu_status status = sum_range_timed(context, &sum, &seconds, &job, 0, job.units);
    double compute = clock_seconds() - started - seconds.start;
    if (status == MILU_OK) {
        estimate_record(&session->record, &job, &sum);
        record_set_real(&session->record, "terms_per_second", (double)job.terms / seconds.kernel);
        record_set_real(&session->record, "seconds.kernel", seconds.kernel);
    }
    if (seconds.grid) {
        record_set_count(&session->record, "grid", seconds.grid);
        record_set_count(&session->record, "block", seconds.block);
    }
    session_record_run(session, context->device.kind, compute);
    return status;
}

void estimate_print(const struct record *record) {
    printf("value           %#.17g\n", record_real(record, "value"));
    printf("error           %.3e\n", record_real(record, "error"));
    printf("expected error  %.3e\n", record_real(record, "expected_error"));
    if (record_get(record, "interval"))
        printf("95%% interval    %.10f to %.10f\n", record_real(record, "interval.low"),
               record_real(record, "interval.high"));
    if (record_get(record, "hits"))
        printf("hits            %s\n", record_grouped(record, "hits").text);
    printf("sum             %s\n", record_text(record, "sum"));
}

static void print(const struct session *session) {
    (estimate_is_sum(session) ? estimate_print : polygon_print)(&session->record);
}

static void summarize(const struct session *session) {
    const struct record *record = &session->record;
    if (!estimate_is_sum(session)) {
        polygon_summarize(record);
        return;
    }
    uint64_t terms = record_count(record, "terms");
    bool timed = record_get(record, "seconds.kernel");
    double kernel = record_real(record, timed ? "seconds.kernel" : "seconds.compute");
    fprintf(stderr, "%s, %s term%s on %s: %s %s, total %s, %.3g terms/s\n",
            record_text(record, "method"), count_grouped(terms).text, count_plural(terms),
            session_device_text(session).text, timed ? "kernel" : "compute",
            count_duration(kernel).text, record_duration(record, "seconds.total").text,
            (double)terms / kernel);
}

const struct command estimate_command = {
    .name = "estimate",
    .operands = "METHOD",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Estimate pi by a classic method, the same on every device",
    .description =
        "METHOD is one of:\n"
        "  leibniz     4 (1 - 1/3 + 1/5 - ...)\n"
        "  midpoint    the midpoint rule for 4/(1+x^2) from 0 to 1\n"
        "  trapezoid   the trapezoid rule for the same\n"
        "  montecarlo  random points in a quarter circle\n"
        "  halton      the evenly spread points of Hadoop's pi example\n"
        "  polygon     Liu Hui's bounds, from a hexagon whose sides are doubled\n"
        "The default is 100m terms, and the most 10^15. The sum that is printed has the\n"
        "same bits for every device, thread count, grid and block.",
    .options = {OPTION_TERMS, OPTION_SEED, OPTION_DOUBLINGS, OPTION_DEVICE, OPTION_THREADS,
                OPTION_ISA, OPTION_GRID, OPTION_BLOCK},
    .examples = {{"milu estimate midpoint --terms 1b", "on the fastest device"},
                 {"milu estimate leibniz --threads 1", "the serial program"},
                 {"milu estimate montecarlo --seed 7 --block 100", "on the GPU, in that shape"},
                 {"milu estimate polygon --doublings 12", "as far as Zu Chongzhi went"}},
    .run = run,
    .print = print,
    .summarize = summarize,
};
