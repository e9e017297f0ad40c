#include "apps/cli/plan_report.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

#include "apps/cli/computation.h"
#include "base/card.h"
#include "base/os/clock.h"
#include "base/os/machine.h"
#include "base/os/memory_limit.h"
#include "base/word.h"
#include "run/as_if.h"
#include "run/saved_progress.h"
#include "store/scratch.h"
#include "sum/duration.h"

/* Both leave a margin within the 15 s that are promised. A sum is so even that less will do. */
static const double calibration_seconds = 13, sum_calibration_seconds = 4;

milu_status plan_check_options(struct session *session) {
    const struct option_values *options = &session->arguments.options;
    if (options->ranks && !options->as_if)
        return context_fail(session->context, MILU_INVALID,
                            "--ranks only plans for a cluster; add --plan --as-if, or run on one "
                            "with 'mpirun -n %s milu-mpi'",
                            count_short(options->ranks).text);
    if (!options->plan && (options->time || options->as_if))
        return context_fail(session->context, MILU_INVALID, "%s belongs to a plan; add --plan",
                            options->time ? "--time" : "--as-if");
    return MILU_OK;
}

static void warn_of_limit(struct session *session, const char *option, uint64_t given,
                          uint64_t offered) {
    char text[256];
    snprintf(text, sizeof text,
             "%s is %s, but this machine offers %s and the plan is for that; '--plan --as-if' "
             "plans for a larger one",
             option, count_bytes(given).text, count_bytes(offered).text);
    if (given > offered)
        session_warn(session, text);
}

void plan_warn_of_limits(struct session *session, const struct plan_needs *needs) {
    const struct option_values *options = &session->arguments.options;
    if (options->as_if || !(options->plan || needs->spills))
        return;
    warn_of_limit(session, "--memory", options->compute.memory, memory_limit_physical(0).bytes);
    struct context probe = {0};
    struct card card;
    if (needs->device == DEVICE_GPU &&
        card_describe(&probe, &card, session->context->device.index[0]) == MILU_OK)
        warn_of_limit(session, "--gpu-memory", options->compute.gpu_memory, card.memory_bytes);
}

static void record_folders(struct record *record, const struct folders *scratch,
                           const struct plan_needs *needs) {
    record_set(record, "scratch", json_array());
    for (unsigned i = 0; i < scratch->count; i++) {
        struct record folder = record_new();
        record_set_text(&folder, "folder", scratch->paths[i]);
        record_set_count(&folder, "disk_bytes", needs->folder_bytes[i]);
        record_append_entry(record, "scratch", folder);
    }
}

static void record_progress(struct session *session, const struct digits_request *request) {
    struct saved_progress saved = digits_saved_progress(session->context, request);
    if (*saved.step) {
        record_set_text(&session->record, "checkpoint", saved.step);
        record_set_real(&session->record, "done", saved.done);
    } else if (*saved.other_job) {
        char text[CONTEXT_MESSAGE_BYTES];
        snprintf(text, sizeof text,
                 "%.700s holds the checkpoint of another job (%s), so this one would be refused",
                 folders_text(&request->limits.scratch).text, saved.other_job);
        session_warn(session, text);
    }
}

/* Follows session_record_run, which has only the threads that this machine grants. */
static void record_imagined_machine(struct session *session) {
    const struct option_values *options = &session->arguments.options;
    if (options->as_if) {
        record_set_flag(&session->record, "as_if", true);
        record_set_count(&session->record, "threads", (uint64_t)session->context->threads);
    }
    if (options->ranks)
        record_set_count(&session->record, "ranks", options->ranks);
}

milu_status plan_record(struct session *session, const struct digits_request *request,
                        const struct plan_needs *needs, milu_status status) {
    const struct option_values *options = &session->arguments.options;
    struct record *record = &session->record;
    plan_warn_of_limits(session, needs);
    session_record_run(session, needs->device, 0);
    record_set_count(record, "memory_bytes", needs->memory_bytes);
    record_set_count(record, "gpu_memory_bytes", needs->gpu_memory_bytes);
    record_set_count(record, "disk_bytes", needs->disk_bytes);
    computation_record_traffic(record, needs->moved);
    if (needs->device == DEVICE_GPU) {
        record_set_count(record, "bus_bytes", needs->bus_bytes);
        record_set_real(record, "model_seconds", needs->model_seconds);
    }
    if (request->limits.scratch.count) {
        record_folders(record, &request->limits.scratch, needs);
        record_progress(session, request);
    }
    record_imagined_machine(session);
    if (options->ranks) {
        record_set_count(record, "sent_bytes", needs->sent_bytes);
        record_set_count(record, "exchanges", needs->exchanges);
    }
    record_set_flag(record, "fits", status == MILU_OK);
    session->print_on_failure = true;
    return status;
}

void plan_record_duration(struct record *record, const struct duration *duration, double done) {
    double computing = duration->seconds - duration->output;
    record_set_real(record, "estimated_seconds", (1 - done) * computing + duration->output);
    record_set_real(record, "estimate.arithmetic_seconds", (1 - done) * duration->arithmetic);
    record_set_real(record, "estimate.disk_seconds", (1 - done) * duration->disk);
    record_set_real(record, "estimate.output_seconds", duration->output);
    record_set_count(record, "estimate.trial_digits", duration->trial_digits);
    record_set_count(record, "estimate.trial_threads", (uint64_t)duration->trial_threads);
    if (!duration->disk_speed.file_bytes)
        return;
    record_set_real(record, "estimate.read_bytes_per_second", duration->disk_speed.read);
    record_set_real(record, "estimate.write_bytes_per_second", duration->disk_speed.write);
    record_set_count(record, "estimate.transfer_bytes", duration->disk_speed.transfer_bytes);
}

static unsigned ranks_of(const struct session *session) {
    return (unsigned)word_max(1, session->arguments.options.ranks);
}

milu_status plan_digits(struct session *session, struct plan_needs *needs,
                        const struct digits_request *request) {
    const struct option_values *options = &session->arguments.options;
    if (!options->as_if)
        return digits_plan(session->context, needs, request);
    if (options->compute.gpu_memory &&
        !options->compute.device.given) /* whatever --threads implies */
        session->context->device.kind = DEVICE_GPU;
    return digits_plan_as_if(session->context, needs, request, ranks_of(session));
}

milu_status plan_time(struct session *session, const struct digits_request *request,
                      const struct plan_needs *needs) {
    const struct option_values *options = &session->arguments.options;
    if (!options->time)
        return MILU_OK;
    struct digits_request timed = *request;
    timed.limits.as_if = options->as_if;
    struct duration duration;
    double seconds = fmax(2, calibration_seconds - (clock_seconds() - session->started));
    TRY(duration_estimate(session->context, &duration, &timed, needs, ranks_of(session), seconds));
    plan_record_duration(&session->record, &duration, record_real(&session->record, "done"));
    return MILU_OK;
}

milu_status plan_extraction(struct session *session, const struct sum_job *job, double times,
                            double done) {
    const struct option_values *options = &session->arguments.options;
    struct context *context = session->context;
    struct record *record = &session->record;
    int threads = context->threads;
    if (options->compute.scratch.count && !options->as_if && !options->quick)
        TRY(scratch_probe(context, &(struct scratch_space){0}, options->compute.scratch.paths[0]));
    session_record_run(session, context->device.kind, 0);
    record_set_count(record, "terms", (uint64_t)(times * (double)job->units));
    record_set_count(record, "memory_bytes", machine_resident_bytes());
    record_set_count(record, "gpu_memory_bytes", 0);
    record_set_count(record, "disk_bytes", 0);
    record_set_flag(record, "fits", true);
    if (done > 0) {
        record_set_text(record, "checkpoint", "sum");
        record_set_real(record, "done", done);
    }
    record_imagined_machine(session);
    if (options->as_if)
        context->threads = (int)word_min((uint64_t)threads, (uint64_t)machine_cpus());
    if (!options->time)
        return MILU_OK;
    double seconds,
        cores = context->device.kind == DEVICE_CPU ? (double)threads / context->threads : 1;
    TRY(sum_duration(context, &seconds, job, sum_calibration_seconds));
    record_set_real(record, "estimated_seconds",
                    (1 - done) * times * seconds / cores / ranks_of(session));
    record_set_count(record, "estimate.trial_threads", (uint64_t)context->threads);
    return MILU_OK;
}

void plan_print_row(const char *label, const char *format, ...) {
    printf("%-12s", label);
    va_list arguments;
    va_start(arguments, format);
    vprintf(format, arguments);
    va_end(arguments);
    putchar('\n');
}

static void print_bytes_if_any(const struct record *record, const char *label, const char *key) {
    if (record_count(record, key))
        plan_print_row(label, "%s", record_bytes(record, key).text);
}

static void print_estimate(const struct record *record) {
    uint64_t trial = record_count(record, "estimate.trial_digits");
    uint64_t threads = record_count(record, "estimate.trial_threads");
    bool is_left = record_get(record, "done");
    plan_print_row(is_left ? "time left" : "time", "about %s%s",
                   record_duration(record, "estimated_seconds").text,
                   threads ? "" : ", by a model of an H100");
    if (trial)
        plan_print_row("", "arithmetic %s, from a trial of %s digit%s",
                       record_duration(record, "estimate.arithmetic_seconds").text,
                       count_grouped(trial).text, count_plural(trial));
    if (record_get(record, "estimate.transfer_bytes"))
        plan_print_row("", "disk %s past the page cache, reading %s/s and writing %s/s",
                       record_duration(record, "estimate.disk_seconds").text,
                       record_rate(record, "estimate.read_bytes_per_second").text,
                       record_rate(record, "estimate.write_bytes_per_second").text);
    if (record_real(record, "estimate.output_seconds") > 0)
        plan_print_row("", "output %s", record_duration(record, "estimate.output_seconds").text);
    if (record_get(record, "estimate.input_seconds"))
        plan_print_row("", "reading the file %s",
                       record_duration(record, "estimate.input_seconds").text);
    if (threads && record_flag(record, "as_if"))
        plan_print_row("",
                       "a model: for hardware like this machine's, with every core in full use%s",
                       record_count(record, "ranks") > 1 ? " and no time for the network" : "");
}

void plan_print(const struct session *session) {
    const struct record *record = &session->record;
    if (record_get(record, "terms"))
        plan_print_row("terms", "%s", record_grouped(record, "terms").text);
    if (record_flag(record, "as_if") && record_count(record, "ranks") > 1)
        plan_print_row("ranks", "%s, each as below", record_grouped(record, "ranks").text);
    plan_print_row("device", "%s", session_device_text(session).text);
    plan_print_row("memory", "%s", record_bytes(record, "memory_bytes").text);
    plan_print_row("gpu memory", "%s", record_bytes(record, "gpu_memory_bytes").text);
    plan_print_row("disk", "%s", record_bytes(record, "disk_bytes").text);
    for (size_t i = 0; record_length(record, "scratch") > 1 && i < record_length(record, "scratch");
         i++) {
        struct record folder = record_entry(record, "scratch", i);
        plan_print_row("", "%s in %s", record_bytes(&folder, "disk_bytes").text,
                       record_text(&folder, "folder"));
    }
    if (record_count(record, "moved_bytes"))
        plan_print_row(
            "disk moves", "%s: %s read, %s written", record_bytes(record, "moved_bytes").text,
            record_bytes(record, "read_bytes").text, record_bytes(record, "written_bytes").text);
    print_bytes_if_any(record, "bus moves", "bus_bytes");
    print_bytes_if_any(record, "sends", "sent_bytes");
    if (record_get(record, "done"))
        plan_print_row("done", "%.0f%%, by the %s checkpoint",
                       floor(100 * record_real(record, "done")), record_text(record, "checkpoint"));
    if (record_get(record, "estimated_seconds"))
        print_estimate(record);
    else if (record_count(record, "bus_bytes"))
        plan_print_row("time", "%s by a model of an H100 with a disk of 2 GB/s",
                       record_duration(record, "model_seconds").text);
    plan_print_row("fits", "%s%s", record_flag(record, "fits") ? "yes" : "no",
                   record_flag(record, "as_if") ? ", as if on the machine described" : "");
}
