#include <stdio.h>
#include <string.h>

#include "apps/cli/commands.h"
#include "apps/cli/computation.h"
#include "apps/cli/digit_input.h"
#include "apps/cli/plan_report.h"
#include "apps/cli/verify_hash.h"
#include "apps/cli/verify_plan.h"
#include "base/os/clock.h"
#include "bbp/bbp.h"
#include "digitfile/digit.h"
#include "digitfile/verify.h"

struct tally_text {
    char text[128];
};

/* "14 of 1,000 digits are wrong", from the record. */
static struct tally_text tally_text(const struct record *record) {
    struct tally_text result;
    uint64_t wrong = record_count(record, "wrong_digits");
    uint64_t checked = record_count(record, "digits_checked");
    bool all = checked == record_count(record, "digits");
    snprintf(result.text, sizeof result.text, "%s of %s%s digit%s%s %s wrong",
             count_grouped(wrong).text, all ? "" : "the ", count_grouped(checked).text,
             count_plural(checked), all ? "" : " compared", wrong == 1 ? "is" : "are");
    return result;
}

static milu_status fail_mismatch(struct session *session, const struct reader *reader,
                                 const struct mismatch *mismatch) {
    struct record *record = &session->record;
    const struct location *location = &mismatch->location;
    record_set_count(record, "first_wrong", mismatch->position);
    record_set_text(record, "file", location->file);
    char where[96];
    if (reader->is_ycd) {
        record_set_count(record, "offset", location->offset);
        snprintf(where, sizeof where, "in the word at byte %s",
                 count_grouped(location->offset).text);
    } else {
        record_set_count(record, "line", location->place.line);
        record_set_count(record, "column", location->place.column);
        snprintf(where, sizeof where, "line %s, column %s",
                 count_grouped(location->place.line).text,
                 count_grouped(location->place.column).text);
    }
    record_set_text(record, "before", mismatch->before);
    record_set_text(record, "expected", mismatch->expected);
    record_set_text(record, "found", mismatch->found);
    record_set_text(record, "cause", mismatch_kind_name(mismatch->kind));
    session->print_on_failure = true;
    const char *reason = mismatch_kind_reason(mismatch->kind);
    const char *other = reader->text.other.name;
    char named[96];
    snprintf(named, sizeof named, "it holds another constant, %s; use --constant %s", other, other);
    if (*other)
        reason = named;
    else if (mismatch->kind == MISMATCH_OTHER && !reader->is_ycd && !reader->text.like_expected)
        reason = "it may be another constant, or a part from the middle";
    bool alone = mismatch->wrong == 1 &&
                 record_count(record, "digits_checked") == record_count(record, "digits");
    bool tallied = !alone && !*other;
    return context_fail(session->context, MILU_WRONG, "%s is wrong at position %s, %s; %s%s%s%s",
                        location->file, count_grouped(mismatch->position).text, where, reason,
                        tallied ? "; " : "", tallied ? tally_text(record).text : "",
                        session->arguments.options.quick && mismatch->position > VERIFY_SPOT_DIGITS
                            ? "; drop --quick to find the first wrong digit"
                            : "");
}

static milu_status check_all(struct session *session, struct reader *reader,
                             struct mismatch *mismatch, uint64_t digits) {
    struct digits_request limits = computation_request(session);
    computation_record_constant(&session->record, limits.constant);
    struct digits_result result = {.plan.device = session->context->device.kind};
    milu_status status = verify_all(mismatch, &result, reader, digits, &limits);
    computation_record(session, &result);
    if (status == MILU_OK)
        record_set_count(&session->record, "digits_checked", mismatch->compared);
    if (status == MILU_OK && !mismatch->position)
        TRY(reader_check_footer(reader, strchr(result.last_digits, '\0') - MISMATCH_AFTER));
    return status;
}

static milu_status check_spots(struct session *session, struct reader *reader,
                               struct mismatch *mismatch, uint64_t digits) {
    struct context *context = session->context;
    struct sum_job longest;
    TRY(bbp_plan(context, &longest, digits, VERIFY_SPOT_DIGITS));
    TRY(sum_start(context, &longest));
    struct verify_spots spots;
    double started = clock_seconds();
    milu_status status = verify_spots(mismatch, &spots, reader, digits);
    session_record_run(session, context->device.kind, clock_seconds() - started);
    record_set(&session->record, "spots",
               record_counts_array(spots.positions, (size_t)spots.count));
    record_set_count(&session->record, "digits_checked", spots.digits);
    if (status == MILU_OK && !mismatch->position && spots.digits < digits)
        input_note(session, "a spot check does not prove the digits between the spots");
    return status;
}

static milu_status check(struct session *session, struct reader *reader, void *self) {
    (void)self;
    bool quick = session->arguments.options.quick;
    if (quick && (!reader->expected.is_pi || session->arguments.constant.is_second))
        return context_fail(session->context, MILU_INVALID,
                            "--quick extracts digits of pi only, by a formula of its own; drop "
                            "--quick");
    if (quick && reader->base != 16)
        return context_fail(session->context, MILU_INVALID,
                            "--quick extracts hex digits and the file is decimal; drop --quick");
    if (session->arguments.options.plan)
        return verify_plan(session, reader);
    while (!reader->ended)
        TRY(reader_advance(reader, 0));
    uint64_t digits = reader_reach(reader);
    record_set_count(&session->record, "digits", digits);
    input_record_layout(session, reader);
    reader->phase = NULL;
    TRY(reader_check_integer_part(reader));

    struct mismatch mismatch;
    TRY((quick ? check_spots : check_all)(session, reader, &mismatch, digits));
    record_set_flag(&session->record, "ok", !mismatch.position);
    record_set_count(&session->record, "wrong_digits", mismatch.wrong);
    return mismatch.position ? fail_mismatch(session, reader, &mismatch) : MILU_OK;
}

static bool is_by_hash(const struct session *session) {
    return session->arguments.options.given[OPTION_HASH61];
}

static milu_status run(struct session *session) {
    const struct option_values *options = &session->arguments.options;
    TRY(plan_check_options(session));
    record_set_flag(&session->record, "quick", options->quick);
    if (!options->plan) { /* which gives no verdict */
        record_set_flag(&session->record, "ok", false);
        record_set(&session->record, "first_wrong", json_null());
    }
    if (is_by_hash(session))
        return verify_hash_run(session);
    return input_run(session, 0, options->plan ? INPUT_ONCE : INPUT_TWICE, check, NULL);
}

static void print_mismatch(const struct record *record) {
    const char *before = record_text(record, "before");
    printf("%s position %s", record_flag(record, "quick") ? "wrong at" : "first wrong digit at",
           record_grouped(record, "first_wrong").text);
    if (record_get(record, "line"))
        printf(", line %s, column %s", record_grouped(record, "line").text,
               record_grouped(record, "column").text);
    printf("\nexpected  %s%s\n", before, record_text(record, "expected"));
    printf("found     %s%s\n", before, record_text(record, "found"));
    printf("          %*s^\n", (int)strlen(before), "");
    puts(tally_text(record).text);
}

static void print(const struct session *session) {
    const struct record *record = &session->record;
    uint64_t digits = record_count(record, "digits");
    uint64_t checked = record_count(record, "digits_checked");
    if (session->arguments.options.plan)
        verify_plan_print(session);
    else if (is_by_hash(session))
        verify_hash_print(session);
    else if (!record_flag(record, "ok"))
        print_mismatch(record);
    else if (checked == digits)
        printf("ok: %s %s digit%s%s %s right\n", count_grouped(digits).text,
               digit_base_name((unsigned)record_count(record, "base")), count_plural(digits),
               computation_constant_text(session).text, digits == 1 ? "is" : "are");
    else
        printf("ok: %s of %s hex digits were checked, at %zu spots up to the last digit\n"
               "This does not prove the others: a changed digit between the spots is not seen.\n",
               count_grouped(checked).text, count_grouped(digits).text,
               record_length(record, "spots"));
}

static void summarize(const struct session *session) {
    const struct record *record = &session->record;
    bool quick = record_flag(record, "quick");
    if (session->arguments.options.plan)
        return;
    if (is_by_hash(session))
        fprintf(stderr, "hashed in %s\n", record_duration(record, "seconds.total").text);
    else
        fprintf(stderr, "%s in %s on %s\n", quick ? "spot-checked" : "verified",
                record_duration(record, "seconds.total").text, session_device_text(session).text);
    if (!quick && !is_by_hash(session))
        computation_summarize(record);
    input_summarize(session);
}

const struct command verify_command = {
    .name = "verify",
    .operands = "FILE...",
    .least_operands = 1,
    .most_operands = OPERANDS_ANY,
    .summary = "Check a file of digits, and find the first wrong one",
    .description =
        "Computes as many digits as the file has and compares them, so it needs no other\n"
        "file. Exits 1 with the first wrong position. FILE is text in any usual layout, or\n"
        "the blocks of a .ycd set; - is standard input. --quick checks a hex file of pi\n"
        "only at a few places, by digit extraction, which needs almost no memory.\n"
        "--hash61 computes nothing: it reads the file once and compares its hash,\n"
        "floor(x * base^N) mod 2^61-1, with one that milu or y-cruncher printed.",
    .options = {OPTION_CONSTANT, OPTION_FORMULA, OPTION_QUICK, OPTION_HASH61, OPTION_FILE_BASE,
                OPTION_DEVICE, OPTION_THREADS, OPTION_ISA, OPTION_MEMORY, OPTION_GPU_MEMORY,
                OPTION_SCRATCH, OPTION_PLAN, OPTION_TIME, OPTION_AS_IF},
    .examples = {{"milu verify pi.txt", "check every digit"},
                 {"milu verify *.ycd --scratch /mnt/big", "a set too large for memory"},
                 {"milu verify e.txt --constant e --formula second", "confirm e independently"},
                 {"milu verify hex.txt --quick", "spot-check hex digits"},
                 {"milu verify pi.txt --hash61 807692683230452073", "check a copy of 1b digits"}},
    .run = run,
    .print = print,
    .summarize = summarize,
};
