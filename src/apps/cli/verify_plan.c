#include "apps/cli/verify_plan.h"

#include "apps/cli/computation.h"
#include "apps/cli/plan_report.h"
#include "base/os/clock.h"
#include "base/word.h"
#include "bbp/bbp.h"
#include "digitfile/digit.h"
#include "digitfile/verify.h"

/* A file that takes longer than this to read is taken to go on as it began. */
static const double sample_seconds = 1;

/* Also gives the time of one pass over the file. */
static milu_status count_digits(struct session *session, struct reader *reader, uint64_t *digits,
                                double *pass_seconds) {
    const struct source *source = &reader->source;
    double started = clock_seconds();
    do
        TRY(reader_advance(reader, 0));
    while (!reader->ended && (!source->seekable || clock_seconds() - started < sample_seconds));
    double read = (double)word_max(1, reader_reach(reader));
    *digits =
        reader->ended ? reader_reach(reader)
        : reader->is_ycd
            ? reader->set.end
            : (uint64_t)(read * (double)source->size / (double)source_offset(source, source->at));
    *pass_seconds = (clock_seconds() - started) * (double)*digits / read;
    record_set_count(&session->record, "digits", *digits);
    record_set_flag(&session->record, "digits_counted", reader->ended || reader->is_ycd);
    return MILU_OK;
}

static milu_status plan_all(struct session *session, unsigned base, uint64_t digits) {
    struct digits_request request = computation_request(session);
    request.digits = digits + MISMATCH_AFTER;
    request.base = base;
    computation_record_constant(&session->record, request.constant);
    struct plan_needs needs;
    milu_status status = plan_digits(session, &needs, &request);
    if (!plan_is_answer(status))
        return status;
    TRY(plan_record(session, &request, &needs, status));
    return plan_time(session, &request, &needs);
}

/* Each spot costs in proportion to its position. */
static milu_status plan_spots(struct session *session, uint64_t digits) {
    struct verify_spots spots;
    verify_choose_spots(&spots, digits);
    uint64_t last = spots.positions[spots.count - 1];
    double times = 0;
    for (int spot = 0; spot < spots.count; spot++)
        times += (double)spots.positions[spot] / (double)last;
    struct sum_job longest;
    TRY(bbp_plan(session->context, &longest, last, VERIFY_SPOT_DIGITS));
    TRY(sum_start(session->context, &longest));
    return plan_extraction(session, &longest, times, 0);
}

milu_status verify_plan(struct session *session, struct reader *reader) {
    const struct option_values *options = &session->arguments.options;
    struct record *record = &session->record;
    uint64_t digits;
    double pass_seconds;
    TRY(count_digits(session, reader, &digits, &pass_seconds));
    TRY(options->quick ? plan_spots(session, digits) : plan_all(session, reader->base, digits));
    if (!options->time)
        return MILU_OK;
    /* One pass counts the digits, and another compares them. */
    double seconds = (options->quick ? 1 : 2) * pass_seconds;
    record_set_real(record, "estimate.input_seconds", seconds);
    record_set_real(record, "estimated_seconds",
                    record_real(record, "estimated_seconds") + seconds);
    return MILU_OK;
}

void verify_plan_print(const struct session *session) {
    const struct record *record = &session->record;
    plan_print_row("digits", "%s%s %s%s", record_flag(record, "digits_counted") ? "" : "about ",
                   record_grouped(record, "digits").text,
                   digit_base_name((unsigned)record_count(record, "base")),
                   computation_constant_text(session).text);
    plan_print(session);
}
