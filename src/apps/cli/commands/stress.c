#include "apps/cli/commands/stress.h"

#include <math.h>

#include "api/request.h"
#include "apps/cli/commands.h"
#include "apps/cli/machine_record.h"

static const double default_seconds = 60;

milu_status stress_request(struct session *session, struct stress_request *request) {
    const struct option_values *options = &session->arguments.options;
    *request = (struct stress_request){
        .seconds = options->given[OPTION_FOR] ? options->for_seconds : default_seconds,
        .stop_on_error = options->stop_on_error,
        .min_rate = options->min_rate,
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
    record_set_real(&worker, "first_fault_seconds", tally->first_fault_seconds);
    record_set_real(&worker, "rate", tally->mean_rate);
    record_set_count(&worker, "digits", tally->digits);
    record_set_count(&worker, "memory_bytes", tally->memory_bytes);
    record_set_text(&worker, "problem", tally->problem[0] ? tally->problem : NULL);
    return worker;
}

static void record_result(struct session *session, const struct stress_result *result) {
    struct record *record = &session->record;
    struct stress_tally all = {.first_fault_seconds = NAN};
    bool ok = result->workers > 0 && !result->too_slow;
    for (int i = 0; i < result->workers; i++) {
        const struct stress_tally *tally = &result->tallies[i];
        ok &= !tally->problem[0];
        all.rounds += tally->rounds;
        all.faults += tally->faults;
        all.first_fault_seconds = fmin(all.first_fault_seconds, tally->first_fault_seconds);
        all.memory_bytes += tally->memory_bytes;
    }
    record_set_flag(record, "ok", ok);
    record_set_count(record, "rounds", all.rounds);
    record_set_count(record, "faults", all.faults);
    record_set_real(record, "first_fault_seconds", all.first_fault_seconds);
    if (result->workers == 0)
        return;
    record_set_flag(record, "interrupted", context_cancelled(session->context));
    record_set_flag(record, "stopped_on_error", result->stopped_on_error);
    record_set_real(record, "rate", result->rate);
    record_set_text(record, "rate_unit", STRESS_RATE_UNIT);
    record_set_flag(record, "too_slow", result->too_slow);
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
    uint64_t min_rate = session->arguments.options.min_rate;
    machine_record(session);
    record_set_real(&session->record, "min_rate", min_rate ? (double)min_rate : NAN);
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
        "round and none made a mistake. --device cpu or gpu tests only that kind.\n"
        "The rate is the speed of the large products alone, in decimal digits of their\n"
        "results a second. Take a --min-rate from a good machine with the same options.",
    .options = {OPTION_FOR, OPTION_STOP_ON_ERROR, OPTION_MIN_RATE, OPTION_DEVICE, OPTION_THREADS,
                OPTION_ISA, OPTION_MEMORY, OPTION_GPU_MEMORY, OPTION_INJECT_FAULT},
    .examples = {{"milu stress --for 10m", "everything that this machine has"},
                 {"taskset -c 4-7 milu stress --device cpu", "four chosen cores"},
                 {"milu stress --for 2h --memory 60GiB", "most of the memory"},
                 {"milu stress --for 1h30m --stop-on-error", "until the first fault"},
                 {"milu stress --for 10m --min-rate 800m", "a slow machine fails too"},
                 {"milu stress --for 5s --inject-fault series", "see what a failure looks like"}},
    .run = run,
    .print = stress_print,
};
