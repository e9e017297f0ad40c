#include "apps/cli/digit_outputs.h"

#include <string.h>

/* The hex digits are written as if --hex-output were -o. */
static struct option_values options_for_hex(const struct option_values *options) {
    struct option_values hex = *options;
    hex.output = options->hex_output;
    return hex;
}

static struct digits_request request_for_hex(const struct digits_request *request) {
    return (struct digits_request){
        .constant = request->constant, .digits = digits_hex_count(request->digits), .base = 16};
}

/* Without -o the digits go to standard output, unless that is taken by JSON or by the plan. */
static const char *main_path(const struct option_values *options) {
    return options->output || options->json || options->plan ? options->output : "-";
}

static uint64_t bytes_of(const struct option_values *options,
                         const struct digits_request *request) {
    struct sink_target target = destination_named(options);
    return sink_bytes(&target, request);
}

static milu_status check_names(struct context *context, const struct option_values *options) {
    const char *digits = main_path(options), *hex = options->hex_output, *record = options->record;
    if (option_names_stdout(record))
        return context_fail(context, MILU_INVALID,
                            "--record needs a file; --json prints on standard output");
    if (option_names_stdout(hex) && (options->json || option_names_stdout(digits)))
        return context_fail(context, MILU_INVALID,
                            "standard output is taken by the %s; give --hex-output a file",
                            options->json ? "JSON" : "decimals");
    const char *names[] = {digits, hex, record};
    for (int i = 0; i < 3; i++)
        if (names[i] && names[(i + 1) % 3] && strcmp(names[i], names[(i + 1) % 3]) == 0)
            return context_fail(context, MILU_INVALID,
                                "%.200s is named for two outputs; give each a file of its own",
                                names[i]);
    return MILU_OK;
}

/* A plan knows of one output, so the hex file counts as part of the other if they share a disk. */
static void claim_hex(struct plan_limits *limits, const char *path, uint64_t bytes) {
    struct output_claim hex = output_claim(path, bytes), other = {0};
    if (limits->output)
        other = output_claim(limits->output, limits->output_bytes);
    if (!other.bytes) {
        limits->output = path;
        limits->output_bytes = bytes;
    } else if (other.disk.device == hex.disk.device) {
        limits->output_bytes += bytes;
    }
}

milu_status digit_outputs_check(struct session *session, struct digits_request *request) {
    const struct option_values *options = &session->arguments.options;
    TRY(session_check_output(session));
    TRY(check_names(session->context, options));
    TRY(destination_check(session->context, options, request));
    request->limits.output = main_path(options);
    if (request->limits.output)
        request->limits.output_bytes = bytes_of(options, request);
    request->also_hex = options->hex_output != NULL;
    if (!request->also_hex)
        return MILU_OK;
    struct option_values hex_options = options_for_hex(options);
    struct digits_request hex = request_for_hex(request);
    TRY(destination_check(session->context, &hex_options, &hex));
    claim_hex(&request->limits, options->hex_output, bytes_of(&hex_options, &hex));
    return MILU_OK;
}

/* Warnings are printed even under --quiet. */
static void warn(struct session *session, const struct option_values *options,
                 const struct digits_request *request) {
    const char *warning = destination_warning(options, request);
    if (warning)
        session_warn(session, warning);
}

/* Each file has been held against the free space alone. */
static milu_status check_both_fit(struct context *context, const struct digits_request *request) {
    const struct plan_limits *limits = &request->limits;
    struct output_claim both = output_claim(limits->output, limits->output_bytes);
    if (both.bytes <= both.disk.free_bytes)
        return MILU_OK;
    return context_fail(context, MILU_NO_MEMORY,
                        "%s and the hex digits need %s together, and their disk has %s free; make "
                        "room or write elsewhere",
                        limits->output, count_bytes(both.bytes).text,
                        count_bytes(both.disk.free_bytes).text);
}

static milu_status probe(struct session *session, const struct option_values *options,
                         const struct digits_request *request) {
    struct sink_target target = destination_named(options);
    warn(session, options, request);
    return options->output && !options->as_if ? sink_probe(session->context, &target, request)
                                              : MILU_OK;
}

uint64_t digit_outputs_bytes(const struct session *session, const struct digits_request *request) {
    const struct option_values *options = &session->arguments.options;
    struct option_values hex_options = options_for_hex(options);
    struct digits_request hex = request_for_hex(request);
    return (options->output ? bytes_of(options, request) : 0) +
           (options->hex_output ? bytes_of(&hex_options, &hex) : 0);
}

milu_status digit_outputs_probe(struct session *session, const struct digits_request *request) {
    const struct option_values *options = &session->arguments.options;
    TRY(probe(session, options, request));
    if (options->record && !options->as_if)
        TRY(output_probe(session->context, options->record, 0));
    if (!request->also_hex)
        return MILU_OK;
    struct option_values hex_options = options_for_hex(options);
    struct digits_request hex = request_for_hex(request);
    TRY(probe(session, &hex_options, &hex));
    return options->as_if ? MILU_OK : check_both_fit(session->context, request);
}

static milu_status open_one(struct session *session, struct digit_output *output,
                            const struct option_values *options, struct sink_target target) {
    TRY(sink_init(session->context, &output->sink, &target, &output->request));
    output->is_open = true;
    output->calls = sink_calls(&output->sink);
    if (options->record) {
        witness_init(&output->witness, &output->sink, &output->request);
        output->calls = &output->witness.calls;
    }
    if (option_names_stdout(target.path))
        progress_spare_stdout(&session->progress);
    warn(session, options, &output->request);
    return MILU_OK;
}

milu_status digit_outputs_open(struct session *session, struct digit_outputs *outputs,
                               const struct digits_request *request) {
    const struct option_values *options = &session->arguments.options;
    *outputs =
        (struct digit_outputs){.main.request = *request, .hex.request = request_for_hex(request)};
    TRY(open_one(session, &outputs->main, options,
                 destination_choose(options, request->digits, &outputs->preview)));
    if (!request->also_hex)
        return MILU_OK;
    struct option_values hex_options = options_for_hex(options);
    TRY(open_one(session, &outputs->hex, &hex_options, destination_named(&hex_options)));
    return check_both_fit(session->context, request);
}

static milu_status record_one(struct record *record, struct digit_output *output,
                              const char *last_digits, uint64_t hash) {
    record_set_text(record, "last_digits", last_digits);
    record_set_wide(record, "hash61", hash);
    return output->witness.sink ? witness_record(record, &output->witness) : MILU_OK;
}

milu_status digit_outputs_record(struct session *session, struct digit_outputs *outputs,
                                 const struct digits_result *result) {
    destination_show(&outputs->main.sink, result);
    TRY(record_one(&session->record, &outputs->main, result->last_digits, result->hash61));
    if (!outputs->hex.is_open)
        return MILU_OK;
    struct record hex = record_new();
    record_set_count(&hex, "digits", outputs->hex.request.digits);
    milu_status status =
        record_one(&hex, &outputs->hex, result->hex_last_digits, result->hex_hash61);
    record_set(&session->record, "hex_output", hex.object);
    session->record.incomplete |= hex.incomplete;
    return status;
}

void digit_outputs_clear(struct digit_outputs *outputs) {
    if (outputs->main.is_open)
        sink_clear(&outputs->main.sink);
    if (outputs->hex.is_open)
        sink_clear(&outputs->hex.sink);
}
