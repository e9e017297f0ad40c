#include "apps/cli/commands/digits.h"

#include <stdio.h>

#include "apps/cli/commands.h"
#include "apps/cli/computation.h"
#include "apps/cli/digit_outputs.h"
#include "apps/cli/plan_report.h"
#include "base/os/machine.h"

milu_status digits_command_request(struct session *session, struct digits_request *request) {
    *request = computation_request(session);
    request->unchecked = session->arguments.options.no_check;
    TRY(computation_parse_count(session, &request->digits, "digits", DIGITS_MAX));
    if (request->unchecked && request->fault != FAULT_NONE)
        return context_fail(session->context, MILU_INVALID,
                            "--inject-fault with --no-check would give wrong digits; drop one");
    TRY(plan_check_options(session));
    TRY(digit_outputs_check(session, request));
    computation_record_constant(&session->record, request->constant);
    record_set_count(&session->record, "digits", request->digits);
    record_set_count(&session->record, "base", request->base);
    return MILU_OK;
}

static milu_status produce(struct session *session, struct digit_outputs *outputs,
                           struct digits_request request, digits_computer *compute) {
    struct digits_result result = {.plan.device = session->context->device.kind};
    request.hex_sink = outputs->hex.calls;
    milu_status status = compute(session->context, &result, &request, outputs->main.calls);
    progress_erase(&session->progress);
    record_set_flag(&session->record, "checked", status == MILU_OK && result.checked);
    if (status == MILU_OK)
        status = digit_outputs_record(session, outputs, &result);
    result.seconds.write += outputs->main.sink.commit_seconds + outputs->hex.sink.commit_seconds;
    computation_record(session, &result);
    return status;
}

milu_status digits_produce(struct session *session, const struct digits_request *request,
                           digits_computer *compute) {
    struct digit_outputs outputs;
    milu_status status = digit_outputs_open(session, &outputs, request);
    if (status == MILU_OK)
        status = session_open_record(session);
    if (status == MILU_OK)
        status = produce(session, &outputs, *request, compute);
    digit_outputs_clear(&outputs);
    return status;
}

milu_status digits_record_plan(struct session *session, const struct digits_request *request,
                               const struct plan_needs *plan, milu_status status) {
    if (!plan_is_answer(status))
        return status;
    struct plan_needs with_output = *plan;
    with_output.disk_bytes += digit_outputs_bytes(session, request);
    if (status == MILU_OK)
        status = digit_outputs_probe(session, request);
    return plan_record(session, request, &with_output, status);
}

static milu_status run(struct session *session) {
    struct digits_request request;
    TRY(digits_command_request(session, &request));
    request.limits.resident = machine_resident_bytes();
    /* Plan before opening the output, so that a run too large for both memory and disk is refused
     * for its memory, which is the tighter limit. */
    struct plan_needs plan;
    milu_status status = plan_digits(session, &plan, &request);
    if (session->arguments.options.plan) {
        TRY(digits_record_plan(session, &request, &plan, status));
        return plan_time(session, &request, &plan);
    }
    TRY(status);
    plan_warn_of_limits(session, &plan);
    return digits_produce(session, &request, digits_compute);
}

static void print_plan(const struct session *session) {
    if (!session->arguments.options.plan)
        return;
    plan_print_row("digits", "%s%s", record_grouped(&session->record, "digits").text,
                   computation_constant_text(session).text);
    plan_print(session);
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
    if (record_get(record, "hex_output"))
        fprintf(stderr, "  also %s hex digits, hash61 %s\n",
                record_grouped(record, "hex_output.digits").text,
                record_text(record, "hex_output.hash61"));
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
    .options = {OPTION_OUTPUT,     OPTION_CONSTANT,   OPTION_FORMULA,    OPTION_BASE,
                OPTION_FORMAT,     OPTION_BLOCK_SIZE, OPTION_HEX_OUTPUT, OPTION_RECORD,
                OPTION_DEVICE,     OPTION_THREADS,    OPTION_ISA,        OPTION_MEMORY,
                OPTION_GPU_MEMORY, OPTION_SCRATCH,    OPTION_PLAN,       OPTION_TIME,
                OPTION_AS_IF,      OPTION_RANKS,      OPTION_NO_CHECK,   OPTION_INJECT_FAULT},
    .examples = {{"milu digits 100m -o pi.txt", "100 million digits into a file"},
                 {"milu 1000", "the first thousand"},
                 {"milu digits 2^20 --base 16", "hex digits"},
                 {"milu sqrt2 500 --format grouped", "the root of 2, in lines that can be read"},
                 {"milu digits 1b --format ycd --block-size 100m -o pi", "ten .ycd files"},
                 {"milu digits 50b -o pi.txt --scratch /mnt/big", "spill to disk, and resume"},
                 {"milu digits 1b --plan --time", "what a billion needs, and how long"},
                 {"milu digits 10m --threads 1 --json", "time the serial program"}},
    .run = run,
    .print = print_plan,
    .summarize = summarize,
};
