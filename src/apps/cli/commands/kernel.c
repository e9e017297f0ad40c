#include "apps/cli/commands/kernel.h"

#include <stdlib.h>

#include "apps/cli/commands.h"
#include "apps/cli/file_ending.h"
#include "apps/cli/kernel_record.h"
#include "apps/cli/kernel_request.h"
#include "apps/lab/openmp.h"
#include "base/os/clock.h"

enum { INTERVAL_FLOPS = 3 }; /* computing x, squaring it, and adding */

milu_status kernel_integral_request(struct session *session, struct sum_job *job) {
    const struct option_values *options = &session->arguments.options;
    int kernel;
    struct kernel_request request;
    TRY(kernel_request(session, &kernel, &request));
    if (kernel != KERNEL_INTEGRAL)
        return context_fail(
            session->context, MILU_INVALID,
            "of the kernels, only integral can be split; run milu kernel %s by itself",
            record_text(&session->record, "kernel"));
    TRY(integral_plan(session->context, job, request.size, options->from,
                      options->given[OPTION_TO] ? options->to : 3));
    record_set_real(&session->record, "from", job->from);
    record_set_real(&session->record, "to", job->to);
    return MILU_OK;
}

milu_status kernel_integral_record(struct session *session, const struct sum_job *job,
                                   const struct accumulator *sum) {
    struct estimate estimate;
    estimate_finish(&estimate, sum, job);
    record_set_text(&session->record, "sum", estimate.sum);
    record_set_real(&session->record, "error", estimate.error);
    record_set_real(&session->record, "expected_error", estimate.expected_error);
    record_set_text(&session->record, "reference", "the closed form of the finite sum");
    struct kernel_result result = {.ok = integral_is_right(job, estimate.value),
                                   .value = estimate.value,
                                   .output = &estimate.value,
                                   .rows = 1,
                                   .columns = 1};
    return kernel_record_result(session, &result);
}

static void record_run(struct session *session, const struct sum_seconds *seconds, double flops) {
    session_record_run(session, session->context->device.kind,
                       seconds->allocate + seconds->copy_in + seconds->kernel + seconds->copy_out);
    kernel_record_stages(&session->record, seconds);
    kernel_record_rate(&session->record, "gflop_per_second", flops, seconds->kernel);
}

static milu_status run_integral(struct session *session) {
    struct sum_job job = {0};
    TRY(kernel_integral_request(session, &job));
    double lap = clock_seconds();
    session->context->device.kind = sum_device(session->context, &job);
    if (session->context->device.kind == DEVICE_CPU)
        TRY(openmp_start(session->context));
    double choosing = sum_lap(&lap);
    struct accumulator sum = {0};
    struct sum_seconds seconds;
    TRY(sum_range_timed(session->context, &sum, &seconds, &job, 0, job.units));
    seconds.start += choosing;
    record_run(session, &seconds, INTERVAL_FLOPS * (double)job.terms);
    return kernel_integral_record(session, &job, &sum);
}

static milu_status record_arrays(struct session *session, const struct harness *harness,
                                 const struct kernel_result *result) {
    struct record *record = &session->record;
    const struct sum_seconds *seconds = &harness->seconds;
    record_run(session, seconds, result->flops);
    kernel_record_rate(record, "gb_per_second.copy_in", harness->bytes_in, seconds->copy_in);
    kernel_record_rate(record, "gb_per_second.kernel", result->bytes, seconds->kernel);
    kernel_record_rate(record, "gb_per_second.copy_out", harness->bytes_out, seconds->copy_out);
    if (harness->kernel == KERNEL_REDUCE)
        record_set_real(record, "maximum", result->maximum);
    if (harness->kernel == KERNEL_NBODY)
        record_set_real(record, "energy_drift", result->energy_drift);
    record_set_text(record, "reference",
                    harness->kernel == KERNEL_NBODY && !result->checked_every_step
                        ? "a serial repeat of the last step"
                        : REFERENCE_SERIAL);
    return kernel_record_result(session, result);
}

static milu_status run_arrays(struct session *session, enum kernel_id kernel,
                              const struct kernel_request *request) {
    static __typeof__(reduce_run) *const runs[] = {reduce_run, cubes_run, distance_run, nbody_run};
    struct context *context = session->context;
    double lap = clock_seconds();
    if (context->device.kind == DEVICE_AUTO)
        context->device.kind = kernel == KERNEL_NBODY && nbody_prefers_card(context, request)
                                   ? DEVICE_GPU
                                   : DEVICE_CPU;
    TRY(openmp_start(context));
    struct harness harness;
    struct kernel_result result;
    milu_status status = harness_init(context, &harness, kernel);
    harness.seconds.start = sum_lap(&lap);
    if (status == MILU_OK)
        status = runs[kernel](&harness, &result, request);
    if (status == MILU_OK)
        status = record_arrays(session, &harness, &result);
    harness_clear(&harness);
    return status;
}

static milu_status run_with_report(struct session *session, struct kernel_request *request) {
    struct page page;
    const struct option_values *options = &session->arguments.options;
    file_ending_warn(session, OPTION_REPORT, options->report, "HTML");
    TRY(page_init(session->context, &page,
                  (struct page_request){.path = options->report, .language = options->lang}));
    request->orbits = calloc(1, sizeof *request->orbits);
    milu_status status = request->orbits ? run_arrays(session, KERNEL_NBODY, request)
                                         : context_fail(session->context, MILU_NO_MEMORY,
                                                        "no memory for the orbits");
    if (status == MILU_OK)
        status = kernel_report(&page, session, request->orbits);
    free(request->orbits);
    page_clear(&page);
    return status;
}

static milu_status run(struct session *session) {
    int kernel;
    struct kernel_request request;
    TRY(kernel_request(session, &kernel, &request));
    if (kernel == KERNEL_INTEGRAL)
        return run_integral(session);
    return session->arguments.options.report
               ? run_with_report(session, &request)
               : run_arrays(session, (enum kernel_id)kernel, &request);
}

const struct command kernel_command = {
    .name = "kernel",
    .operands = "NAME",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Run a small program that shows where a GPU pays",
    .description =
        "NAME is one of:\n"
        "  reduce    the sum and the maximum of an array\n"
        "  cubes     c = a^3 + b^3, element by element\n"
        "  distance  from evenly spaced points of [0,1] to --ref, 0.5 by default\n"
        "  integral  the trapezoid rule for x^2, by default --from 0 --to 3\n"
        "  nbody     all-pairs gravity, for 200 --steps by default\n"
        "Each is checked against a serial reference. Allocating, copying in, the kernel\n"
        "and copying out are timed apart.",
    .options = {OPTION_SIZE, OPTION_PRINT, OPTION_REF, OPTION_FROM, OPTION_TO, OPTION_STEPS,
                OPTION_REPORT, OPTION_LANG, OPTION_DEVICE, OPTION_THREADS, OPTION_ISA, OPTION_GRID,
                OPTION_BLOCK},
    .examples = {{"milu kernel cubes --size 100m --device gpu", "the copies outweigh the kernel"},
                 {"milu kernel distance --size 64 --print", "the output array"},
                 {"milu kernel reduce --grid 4 --block 100", "on the GPU, in that shape"},
                 {"milu kernel nbody --report orbits.html", "draw the orbits"}},
    .run = run,
    .print = kernel_print,
    .summarize = kernel_summarize,
};
