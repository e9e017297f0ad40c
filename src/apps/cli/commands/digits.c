#include "apps/cli/commands/digits.h"

#include <stdio.h>

#include "apps/cli/commands.h"
#include "apps/cli/computation.h"
#include "apps/cli/destination.h"
#include "base/os/machine.h"

milu_status digits_command_request(struct session *session, struct digits_request *request) {
    const struct option_values *options = &session->arguments.options;
    *request = computation_request(session);
    request->unchecked = options->no_check;
    TRY(option_parse_count(session->context, &request->digits, session->arguments.operands[0],
                           "digits", 1, DIGITS_MAX));
    if (request->unchecked && request->fault != FAULT_NONE)
        return context_fail(session->context, MILU_INVALID,
                            "--inject-fault with --no-check would give wrong digits; drop one");
    TRY(session_check_output(session));
    TRY(destination_check(session->context, options, request));
    /* Without -o the digits go to standard output, unless that is taken by JSON or by the plan. */
    if (options->output || !(options->json || options->plan)) {
        struct sink_target target = destination_named(options);
        request->limits.output = target.path;
        request->limits.output_bytes = sink_bytes(&target, request);
    }
    computation_record_constant(&session->record, request->constant);
    record_set_count(&session->record, "digits", request->digits);
    record_set_count(&session->record, "base", request->base);
    return MILU_OK;
}

/* Warnings are printed even under --quiet. */
static void warn(struct session *session, const struct digits_request *request) {
    const char *warning = destination_warning(&session->arguments.options, request);
    if (warning)
        session_warn(session, warning);
}

milu_status digits_produce(struct session *session, const struct digits_request *request,
                           digits_computer *compute) {
    struct context *context = session->context;
    struct record *record = &session->record;
    struct preview preview;
    struct sink_target target =
        destination_choose(&session->arguments.options, request->digits, &preview);
    struct sink sink;
    TRY(sink_init(context, &sink, &target, request));
    warn(session, request);
    struct digits_result result = {.plan.device = context->device.kind};
    milu_status status = compute(context, &result, request, sink_calls(&sink));
    progress_erase(&session->progress);
    if (status == MILU_OK)
        destination_show(&sink, &result);
    result.seconds.write += sink.commit_seconds;
    sink_clear(&sink);
    if (status == MILU_OK) {
        record_set_text(record, "last_digits", result.last_digits);
        record_set_wide(record, "hash61", result.hash61);
    }
    record_set_flag(record, "checked", status == MILU_OK && result.checked);
    computation_record(session, &result);
    return status;
}

milu_status digits_record_plan(struct session *session, const struct digits_request *request,
                               const struct plan_needs *plan, milu_status status) {
    const struct option_values *options = &session->arguments.options;
    struct record *record = &session->record;
    if (status != MILU_OK && status != MILU_NO_MEMORY)
        return status;
    struct sink_target target = destination_named(options);
    if (status == MILU_OK && options->output)
        status = sink_probe(session->context, &target, request);
    warn(session, request);
    session_record_run(session, plan->device, 0);
    record_set_count(record, "memory_bytes", plan->memory_bytes);
    record_set_count(record, "gpu_memory_bytes", plan->gpu_memory_bytes);
    record_set_count(record, "disk_bytes", plan->disk_bytes + request->limits.output_bytes);
    computation_record_traffic(record, plan->moved);
    if (plan->device == DEVICE_GPU) {
        record_set_count(record, "bus_bytes", plan->bus_bytes);
        record_set_real(record, "model_seconds", plan->model_seconds);
    }
    record_set_flag(record, "fits", status == MILU_OK);
    session->print_on_failure = true;
    return status;
}

static milu_status run(struct session *session) {
    struct digits_request request;
    TRY(digits_command_request(session, &request));
    request.limits.resident = machine_resident_bytes();
    /* Plan before opening the output, so that a run too large for both memory and disk is refused
     * for its memory, which is the tighter limit. */
    struct plan_needs plan;
    milu_status status = digits_plan(session->context, &plan, &request);
    if (session->arguments.options.plan)
        return digits_record_plan(session, &request, &plan, status);
    TRY(status);
    return digits_produce(session, &request, digits_compute);
}

static void print_plan(const struct session *session) {
    const struct record *record = &session->record;
    if (!session->arguments.options.plan)
        return;
    printf("digits      %s%s\n", record_grouped(record, "digits").text,
           computation_constant_text(session).text);
    printf("device      %s\n", session_device_text(session).text);
    printf("memory      %s\n", record_bytes(record, "memory_bytes").text);
    printf("gpu memory  %s\n", record_bytes(record, "gpu_memory_bytes").text);
    printf("disk        %s\n", record_bytes(record, "disk_bytes").text);
    if (record_count(record, "moved_bytes"))
        printf("disk moves  %s\n", record_bytes(record, "moved_bytes").text);
    if (record_count(record, "bus_bytes")) {
        printf("bus moves   %s\n", record_bytes(record, "bus_bytes").text);
        printf("time        %s by a model of an H100 with a disk of 2 GB/s\n",
               record_duration(record, "model_seconds").text);
    }
    printf("fits        %s\n", record_flag(record, "fits") ? "yes" : "no");
}

static void summarize(const struct session *session) {
    const struct record *record = &session->record;
    if (session->arguments.options.plan)
        return;
    uint64_t digits = record_count(record, "digits");
    fprintf(stderr, "%s %s digit%s%s in %s on %s, %s\n", count_grouped(digits).text,
            record_count(record, "base") == 16 ? "hex" : "decimal", count_plural(digits),
            computation_constant_text(session).text, record_duration(record, "seconds.total").text,
            session_device_text(session).text,
            record_flag(record, "checked") ? "checked" : "NOT checked");
    computation_summarize(record);
}

const struct command digits_command = {
    .name = "digits",
    .operands = "N",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Compute the first N digits of pi or another constant, checked",
    .description = "Computes the integer part, a point and N digits, truncated, never rounded.\n"
                   "'milu zeta3 N' is short for 'milu digits N --constant zeta3'.\n"
                   "'milu constants' lists the constants and their formulas.\n"
                   "The run checks itself, and is refused at once if it cannot fit. With --json\n"
                   "the digits go only to -o; without -o that is a benchmark.\n"
                   "--format grouped puts 50 digits on a line, in tens, with their position.\n"
                   "--format ycd -o X writes y-cruncher's packed blocks, 'X - 0.ycd' and on.",
    .options = {OPTION_OUTPUT, OPTION_CONSTANT, OPTION_FORMULA, OPTION_BASE, OPTION_FORMAT,
                OPTION_BLOCK_SIZE, OPTION_DEVICE, OPTION_THREADS, OPTION_ISA, OPTION_MEMORY,
                OPTION_GPU_MEMORY, OPTION_SCRATCH, OPTION_PLAN, OPTION_NO_CHECK,
                OPTION_INJECT_FAULT},
    .examples = {{"milu digits 100m -o pi.txt", "100 million digits into a file"},
                 {"milu 1000", "the first thousand"},
                 {"milu digits 2^20 --base 16", "hex digits"},
                 {"milu sqrt2 500 --format grouped", "the root of 2, in lines that can be read"},
                 {"milu digits 1b --format ycd --block-size 100m -o pi", "ten .ycd files"},
                 {"milu digits 50b -o pi.txt --scratch /mnt/big", "spill to disk, and resume"},
                 {"milu digits 1b --plan", "what a billion would need"},
                 {"milu digits 10m --threads 1 --json", "time the serial program"}},
    .run = run,
    .print = print_plan,
    .summarize = summarize,
};
