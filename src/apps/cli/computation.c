#include "apps/cli/computation.h"

#include <stdio.h>
#include <string.h>

#include "api/request.h"
#include "base/os/machine.h"

static void notice(void *listener, const char *text) {
    struct session *session = listener;
    if (session->arguments.options.quiet)
        return;
    progress_erase(&session->progress);
    fprintf(stderr, "%s: %s\n", session->program->name, text);
}

struct digits_request computation_request(struct session *session) {
    struct digits_request request =
        request_digits(&session->arguments.options.compute, &session->arguments.constant, 0);
    request.finished = &session->checkpoint;
    request.notice = notice;
    request.listener = session;
    return request;
}

milu_status computation_parse_count(struct session *session, uint64_t *count, const char *what,
                                    uint64_t most) {
    const char *text = session->arguments.operands[0];
    TRY(option_parse_count(session->context, count, text, what, 1, most));
    if (strchr(text, '.') && !text[strspn(text, "0123456789.")]) {
        char warning[256];
        snprintf(warning, sizeof warning,
                 "%s: '%.40s' was read as %s, since the point is a decimal point; write "
                 "thousands like 1000, 1,000 or 1k",
                 what, text, count_grouped(*count).text);
        session_warn(session, warning);
    }
    return MILU_OK;
}

void computation_record_constant(struct record *record, const struct constant *constant) {
    record_set_text(record, "constant", constant->name);
    record_set_text(record, "formula", constant->formula);
}

struct constant_text computation_constant_text(const struct session *session) {
    const struct constant *constant = &session->arguments.constant;
    struct constant_text result = {""};
    if (constant->is_second || !constant_is_pi(constant))
        snprintf(result.text, sizeof result.text, " of %s%s", constant->name,
                 constant->is_second ? " (second formula)" : "");
    return result;
}

struct constant_text computation_constant_flags(const struct constant *constant) {
    struct constant_text result;
    bool is_named = !constant_is_pi(constant);
    snprintf(result.text, sizeof result.text, "%s%s%s", is_named ? " --constant " : "",
             is_named ? constant->name : "", constant->is_second ? " --formula second" : "");
    return result;
}

void computation_record_traffic(struct record *record, struct traffic moved) {
    record_set_count(record, "moved_bytes", traffic_bytes(moved));
    record_set_count(record, "read_bytes", moved.read);
    record_set_count(record, "written_bytes", moved.written);
}

void computation_record(struct session *session, const struct digits_result *result) {
    struct record *record = &session->record;
    record_set_count(record, "faults", result->faults);
    record_set_text(record, "failed_check", result->failed_check);
    record_set_flag(record, "resumed", result->resumed);
    record_set_count(record, "damaged_checkpoints", result->damaged_checkpoints);
    record_set_count(record, "peak_memory_bytes", machine_peak_resident_bytes());
    record_set_count(record, "peak_gpu_memory_bytes", result->peak_gpu_memory_bytes);
    record_set_count(record, "peak_disk_bytes", result->peak_disk_bytes);
    computation_record_traffic(record, result->moved);
    session_record_run(session, result->plan.device, result->seconds.compute);
    record_set_real(record, "seconds.series", result->seconds.series);
    record_set_real(record, "seconds.divide", result->seconds.divide);
    record_set_real(record, "seconds.convert", result->seconds.convert);
    record_set_real(record, "seconds.check", result->seconds.check);
    record_set_real(record, "seconds.write", result->seconds.write);
}

static void print_bytes_if_any(const struct record *record, const char *label, const char *key) {
    if (record_count(record, key))
        fprintf(stderr, ", %s %s", label, record_bytes(record, key).text);
}

void computation_summarize(const struct record *record) {
    fprintf(stderr, "  series %s, divide %s, convert %s, check %s, %s %s\n",
            record_duration(record, "seconds.series").text,
            record_duration(record, "seconds.divide").text,
            record_duration(record, "seconds.convert").text,
            record_duration(record, "seconds.check").text,
            record_get(record, "hash61") ? "write" : "compare",
            record_duration(record, "seconds.write").text);
    fprintf(stderr, "  peak memory %s", record_bytes(record, "peak_memory_bytes").text);
    print_bytes_if_any(record, "card memory", "peak_gpu_memory_bytes");
    print_bytes_if_any(record, "disk", "peak_disk_bytes");
    print_bytes_if_any(record, "read", "read_bytes");
    print_bytes_if_any(record, "written", "written_bytes");
    if (record_get(record, "hash61"))
        fprintf(stderr, ", hash61 %s", record_text(record, "hash61"));
    fputc('\n', stderr);

    uint64_t damaged = record_count(record, "damaged_checkpoints");
    if (record_flag(record, "resumed"))
        fputs("  resumed from a checkpoint\n", stderr);
    if (damaged)
        fprintf(stderr, "  passed over %s damaged checkpoint%s\n", count_grouped(damaged).text,
                count_plural(damaged));
    uint64_t faults = record_count(record, "faults");
    if (faults)
        fprintf(stderr, "  the checks caught %s fault%s the %s check, and the work was redone\n",
                count_grouped(faults).text, faults == 1 ? " in" : "s, the last in",
                record_text(record, "failed_check"));
}
