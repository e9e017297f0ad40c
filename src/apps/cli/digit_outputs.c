#include "apps/cli/digit_outputs.h"

#include <string.h>

#include "store/scratch.h"

/* The digits themselves, and then any hex digits. */
struct listed {
    unsigned count;
    struct sink_target targets[2];
    struct digits_request requests[2];
};

static struct listed list_outputs(const struct option_values *options,
                                  const struct digits_request *request) {
    struct listed listed = {1, {destination_named(options)}, {*request}};
    if (!options->hex_output)
        return listed;
    listed.count = 2;
    listed.targets[1] = listed.targets[0];
    listed.targets[1].path = options->hex_output;
    listed.targets[1].final_newline = strcmp(options->hex_output, "-") == 0;
    listed.requests[1] = (struct digits_request){
        .constant = request->constant, .digits = digits_hex_count(request->digits), .base = 16};
    return listed;
}

/* Without -o the digits go to standard output, unless that is taken by JSON or by the plan. */
static unsigned first_written(const struct option_values *options) {
    return !options->output && (options->json || options->plan);
}

/* Holds a path against every file of the outputs before the one of that index. */
static milu_status check_apart(const struct session *session, const struct listed *listed,
                               unsigned index, const char *path, const char *option) {
    const struct option_values *options = &session->arguments.options;
    TRY(scratch_admit_output(session->context, &options->compute.scratch, path));
    if (options->json && output_collides(path, "-"))
        return context_fail(session->context, MILU_INVALID,
                            "--json needs standard output to itself; give %s a file", option);
    for (unsigned i = first_written(options); i < index; i++)
        for (uint64_t file = 0; file < sink_file_count(&listed->targets[i], &listed->requests[i]);
             file++)
            if (output_collides(
                    path, sink_file_path(&listed->targets[i], &listed->requests[i], file).text))
                return context_fail(session->context, MILU_INVALID,
                                    "%s %.200s would land on the %s; give it a file of its own",
                                    option, path, i ? "hex digits" : "digits");
    return MILU_OK;
}

/* Two sets of blocks are apart if their first blocks are. */
static milu_status check_names(const struct session *session, const struct listed *listed) {
    const char *record = session->arguments.options.record;
    if (option_names_stdout(record))
        return context_fail(session->context, MILU_INVALID,
                            "--record needs a file; --json prints on standard output");
    if (listed->count == 2)
        TRY(check_apart(session, listed, 1,
                        sink_file_path(&listed->targets[1], &listed->requests[1], 0).text,
                        "--hex-output"));
    return record ? check_apart(session, listed, listed->count, record, "--record") : MILU_OK;
}

/* A plan knows of one output, so a second counts as part of that if they share a disk. */
static void claim(struct plan_limits *limits, const char *path, uint64_t bytes) {
    struct output_claim earlier = {0};
    if (limits->output)
        earlier = output_claim(limits->output, limits->output_bytes);
    if (!earlier.bytes) {
        limits->output = path;
        limits->output_bytes = bytes;
    } else if (earlier.disk.device == output_claim(path, bytes).disk.device) {
        limits->output_bytes += bytes;
    }
}

milu_status digit_outputs_check(struct session *session, struct digits_request *request) {
    const struct option_values *options = &session->arguments.options;
    struct listed listed = list_outputs(options, request);
    TRY(session_check_output(session));
    for (unsigned i = 0; i < listed.count; i++)
        TRY(destination_check(session->context, &listed.targets[i], &listed.requests[i]));
    TRY(check_names(session, &listed));
    for (unsigned i = first_written(options); i < listed.count; i++)
        claim(&request->limits, listed.targets[i].path,
              sink_bytes(&listed.targets[i], &listed.requests[i]));
    request->also_hex = listed.count == 2;
    return MILU_OK;
}

/* Warnings are printed even under --quiet. */
static void warn(struct session *session, const struct listed *listed) {
    for (unsigned i = 0; i < listed->count; i++) {
        const char *warning = destination_warning(&listed->targets[i], &listed->requests[i]);
        if (warning)
            session_warn(session, warning);
    }
}

/* Each file has been held against the free space alone. */
static milu_status check_both_fit(struct context *context, const struct digits_request *request) {
    const struct plan_limits *limits = &request->limits;
    if (!request->also_hex)
        return MILU_OK;
    struct output_claim both = output_claim(limits->output, limits->output_bytes);
    if (both.bytes <= both.disk.free_bytes)
        return MILU_OK;
    return context_fail(context, MILU_NO_MEMORY,
                        "%s and the hex digits need %s together, and their disk has %s free; make "
                        "room or write elsewhere",
                        limits->output, count_bytes(both.bytes).text,
                        count_bytes(both.disk.free_bytes).text);
}

uint64_t digit_outputs_bytes(const struct session *session, const struct digits_request *request) {
    struct listed listed = list_outputs(&session->arguments.options, request);
    uint64_t bytes = 0;
    for (unsigned i = first_written(&session->arguments.options); i < listed.count; i++)
        bytes += sink_bytes(&listed.targets[i], &listed.requests[i]);
    return bytes;
}

milu_status digit_outputs_probe(struct session *session, const struct digits_request *request) {
    const struct option_values *options = &session->arguments.options;
    struct listed listed = list_outputs(options, request);
    warn(session, &listed);
    if (options->as_if)
        return MILU_OK;
    for (unsigned i = first_written(options); i < listed.count; i++)
        TRY(sink_probe(session->context, &listed.targets[i], &listed.requests[i]));
    if (options->record)
        TRY(output_probe(session->context, options->record, 0));
    return check_both_fit(session->context, request);
}

static milu_status open_one(struct session *session, struct digit_output *output,
                            struct sink_target target, const struct digits_request *request) {
    output->request = *request;
    TRY(sink_init(session->context, &output->sink, &target, request));
    output->is_open = true;
    output->calls = sink_calls(&output->sink);
    if (session->arguments.options.record) {
        witness_init(&output->witness, &output->sink, &output->request);
        output->calls = &output->witness.calls;
    }
    if (option_names_stdout(target.path))
        progress_spare_stdout(&session->progress);
    return MILU_OK;
}

milu_status digit_outputs_open(struct session *session, struct digit_outputs *outputs,
                               const struct digits_request *request) {
    const struct option_values *options = &session->arguments.options;
    struct listed listed = list_outputs(options, request);
    *outputs = (struct digit_outputs){0};
    TRY(open_one(session, &outputs->main,
                 destination_choose(options, request->digits, &outputs->preview), request));
    if (request->also_hex)
        TRY(open_one(session, &outputs->hex, listed.targets[1], &listed.requests[1]));
    warn(session, &listed);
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
    witness_clear(&outputs->main.witness);
    witness_clear(&outputs->hex.witness);
    if (outputs->main.is_open)
        sink_clear(&outputs->main.sink);
    if (outputs->hex.is_open)
        sink_clear(&outputs->hex.sink);
}
