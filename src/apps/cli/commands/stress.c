#include "apps/cli/commands/stress.h"

#include "api/request.h"
#include "apps/cli/commands.h"

static const double default_seconds = 60;

milu_status stress_request(struct session *session, struct stress_request *request) {
    const struct option_values *options = &session->arguments.options;
    *request = (struct stress_request){
        .seconds = options->given[OPTION_FOR] ? options->for_seconds : default_seconds,
        .memory = options->compute.memory,
        .gpu_memory = options->compute.gpu_memory,
        .fault = request_fault(&options->compute),
        .log = options->quiet ? NULL : stress_log,
    };
    if (request->seconds <= 0)
        return context_fail(session->context, MILU_INVALID,
                            "--for: no time would test nothing; try --for 10m");
    return MILU_OK;
}

static struct record worker_record(const struct stress_tally *tally) {
    struct record worker = record_new();
    record_set(&worker, "name", json_sprintf("%s %d", stress_part(tally), tally->index));
    record_set_text(&worker, "device", tally->device == DEVICE_GPU ? "gpu" : "cpu");
    record_set_count(&worker, "index", (uint64_t)tally->index);
    record_set_flag(&worker, "ok", !tally->problem[0]);
    record_set_count(&worker, "rounds", tally->rounds);
    record_set_count(&worker, "faults", tally->faults);
    record_set_real(&worker, "rate", tally->mean_rate);
    record_set_count(&worker, "digits", tally->digits);
    record_set_count(&worker, "memory_bytes", tally->memory_bytes);
    record_set_text(&worker, "problem", tally->problem[0] ? tally->problem : NULL);
    return worker;
}

static void record_result(struct session *session, const struct stress_result *result) {
    struct record *record = &session->record;
    struct stress_tally all = {0};
    bool ok = result->workers > 0;
    for (int i = 0; i < result->workers; i++) {
        const struct stress_tally *tally = &result->tallies[i];
        ok &= !tally->problem[0];
        all.rounds += tally->rounds;
        all.faults += tally->faults;
        all.mean_rate += tally->mean_rate;
        all.memory_bytes += tally->memory_bytes;
    }
    record_set_flag(record, "ok", ok);
    record_set_count(record, "rounds", all.rounds);
    record_set_count(record, "faults", all.faults);
    if (result->workers == 0)
        return;
    record_set_flag(record, "interrupted", context_cancelled(session->context));
    record_set_real(record, "rate", all.mean_rate);
    record_set_count(record, "memory_bytes", all.memory_bytes);
    record_set_real(record, "cpu_celsius", result->cpu_celsius_max);
    record_set_real(record, "gpu_celsius", result->gpu_celsius_max);
    enum device_kind first = result->tallies->device;
    session_record_run(session, first, result->seconds);
    if (result->tallies[result->workers - 1].device != first)
        record_set_text(record, "device", "cpu+gpu");
    record_set(record, "workers", json_array());
    for (int i = 0; i < result->workers; i++)
        record_append_entry(record, "workers", worker_record(&result->tallies[i]));
    session->print_on_failure = true;
}

milu_status stress_perform(struct session *session, const struct stress_request *request) {
    struct stress_result result;
    milu_status status = stress_run(session->context, &result, request);
    record_result(session, &result);
    stress_clear(&result);
    return status;
}

static milu_status run(struct session *session) {
    struct stress_request request;
    TRY(stress_request(session, &request));
    return stress_perform(session, &request);
}

const struct command stress_command = {
    .name = "stress",
    .operands = "",
    .summary = "Test cores, memory and cards with checked work, and give a verdict",
    .description =
        "Loads every core and card for a minute, or as long as --for says, with runs of\n"
        "pi, large products, digit extraction and passes over half of the free memory.\n"
        "All of it is checked. Exit code 0 means that every core and card finished a\n"
        "round and none made a mistake. --device cpu or gpu tests only that kind.",
    .options = {OPTION_FOR, OPTION_DEVICE, OPTION_THREADS, OPTION_ISA, OPTION_MEMORY,
                OPTION_GPU_MEMORY, OPTION_INJECT_FAULT},
    .examples = {{"milu stress --for 10m", "everything that this machine has"},
                 {"taskset -c 4-7 milu stress --device cpu", "four chosen cores"},
                 {"milu stress --for 2h --memory 60GiB", "most of the memory"},
                 {"milu stress --for 5s --inject-fault series", "see what a failure looks like"}},
    .run = run,
    .print = stress_print,
};
