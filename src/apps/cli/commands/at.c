#include "apps/cli/commands/at.h"

#include <stdio.h>

#include "apps/cli/commands.h"
#include "apps/cli/computation.h"
#include "apps/cli/plan_report.h"
#include "base/os/clock.h"

enum { DEFAULT_COUNT = 16 };

milu_status at_request(struct session *session, struct at_request *request) {
    uint64_t count = session->arguments.options.count;
    request->count = count ? (unsigned)count : DEFAULT_COUNT;
    TRY(computation_parse_count(session, &request->position, "position", BBP_POSITION_MAX));
    TRY(plan_check_options(session));
    if (count > BBP_COUNT_MAX)
        return context_fail(session->context, MILU_INVALID,
                            "--count: '%s' is too large; the most is %d", count_short(count).text,
                            BBP_COUNT_MAX);
    record_set_count(&session->record, "position", request->position);
    return MILU_OK;
}

struct bbp_extraction at_extraction(struct session *session) {
    struct digits_request request = computation_request(session);
    return (struct bbp_extraction){.scratch = request.limits.scratch,
                                   .finished = request.finished,
                                   .notice = request.notice,
                                   .listener = request.listener};
}

milu_status at_extract(struct session *session, struct sum_job *job,
                       struct bbp_extraction *extraction) {
    char hex[BBP_COUNT_MAX + 1];
    milu_status status = bbp_extract(session->context, hex, job, extraction);
    if (status == MILU_OK)
        record_set_text(&session->record, "hex", hex);
    record_set_flag(&session->record, "resumed", extraction->resumed);
    record_set_count(&session->record, "damaged_checkpoints", extraction->damaged_checkpoints);
    return status;
}

static milu_status run(struct session *session) {
    struct context *context = session->context;
    struct at_request request;
    TRY(at_request(session, &request));
    struct sum_job job;
    TRY(bbp_plan(context, &job, request.position, request.count));
    struct bbp_extraction extraction = at_extraction(session);
    TRY(sum_start(context, &job));
    if (session->arguments.options.plan)
        return plan_extraction(session, &job, 1, bbp_saved_share(context, &job, &extraction));
    double started = clock_seconds();
    milu_status status = at_extract(session, &job, &extraction);
    session_record_run(session, context->device.kind, clock_seconds() - started);
    return status;
}

static void print(const struct session *session) {
    if (!session->arguments.options.plan) {
        puts(record_text(&session->record, "hex"));
        return;
    }
    plan_print_row("position", "%s", record_grouped(&session->record, "position").text);
    plan_print(session);
}

static void summarize(const struct session *session) {
    const struct record *record = &session->record;
    if (session->arguments.options.plan)
        return;
    fprintf(stderr, "hex digits from position %s in %s on %s\n",
            record_grouped(record, "position").text, record_duration(record, "seconds.total").text,
            session_device_text(session).text);
    if (record_flag(record, "resumed"))
        fputs("  resumed from a checkpoint\n", stderr);
}

const struct command at_command = {
    .name = "at",
    .operands = "POSITION",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Compute hex digits from a position, without those before it",
    .description = "Prints hex digits of pi starting at POSITION, where 1 is the first after the\n"
                   "point: 16 of them, or up to 256 with --count. It needs almost no memory, and\n"
                   "prints only digits that its error bound proves.",
    .options = {OPTION_COUNT, OPTION_DEVICE, OPTION_THREADS, OPTION_ISA, OPTION_GRID, OPTION_BLOCK,
                OPTION_SCRATCH, OPTION_PLAN, OPTION_TIME, OPTION_AS_IF, OPTION_RANKS},
    .examples = {{"milu at 1e6", "16 hex digits from the millionth"},
                 {"milu at 1 --count 64", "the first 64"},
                 {"milu at 1e12 --scratch work", "a long run that can be resumed"},
                 {"milu at 1e12 --plan --time", "how long that would take"}},
    .run = run,
    .print = print,
    .summarize = summarize,
};
