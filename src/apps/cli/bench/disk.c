#include "apps/cli/bench/disk.h"

#include <math.h>
#include <stdio.h>

#include "apps/cli/computation.h"
#include "apps/cli/plan_report.h"
#include "base/os/memory_limit.h"
#include "base/word.h"
#include "run/as_if.h"

static const double folder_seconds = 3, estimate_seconds = 12;

bool bench_disk_takes(int option) {
    return option == OPTION_SCRATCH || option == OPTION_MEMORY || option == OPTION_SIZE_LIST ||
           option == OPTION_DEVICE_LIST || option == OPTION_THREADS_LIST;
}

/* The options that are lists for `milu bench` have one entry here. */
static milu_status choose_device(struct session *session) {
    const struct option_values *options = &session->arguments.options;
    struct compute_options compute = options->compute;
    if (options->size_list.length > 1 || options->device_list.length > 1 ||
        options->threads_list.length > 1)
        return context_fail(session->context, MILU_INVALID,
                            "bench disk judges one run; give one size, device and thread count");
    if (options->device_list.length)
        compute.device = (struct device_option){true, options->device_list.entries[0]};
    if (options->threads_list.length)
        compute.threads = options->threads_list.entries[0];
    return options_configure(session->context, &compute);
}

/* Two digits for each byte of memory, which is far more than it holds, to one figure. */
static uint64_t typical_digits(uint64_t memory) {
    double digits = 2 * (double)memory, unit = pow(10, floor(log10(digits)));
    return word_min(DIGITS_MAX, (uint64_t)(ceil(digits / unit) * unit));
}

/* The plan takes the disks to be large enough, since only their speed is in question. */
static milu_status plan_run(struct session *session, struct digits_request *request,
                            struct plan_needs *plan) {
    const struct count_list *sizes = &session->arguments.options.size_list;
    *request = computation_request(session);
    if (!request->limits.scratch.count)
        return context_fail(session->context, MILU_INVALID,
                            "bench disk needs a folder to measure; add --scratch DIR");
    request->limits.as_if = true;
    if (!request->limits.memory)
        request->limits.memory = memory_limit_physical(0).bytes / 8 * 7;
    request->digits = sizes->length ? sizes->entries[0] : typical_digits(request->limits.memory);
    TRY(digits_plan_as_if(session->context, plan, request, 1));
    if (!plan->spills_to_files)
        return context_fail(session->context, MILU_INVALID,
                            "%s digits fit in %s of memory and need no disk; raise --size, or "
                            "lower --memory",
                            count_short(request->digits).text,
                            count_bytes(request->limits.memory).text);
    return MILU_OK;
}

static void record_speed(struct record *record, const struct disk_speed *speed) {
    record_set_real(record, "read_bytes_per_second", speed->read);
    record_set_real(record, "write_bytes_per_second", speed->write);
    record_set_count(record, "transfer_bytes", speed->transfer_bytes);
    record_set_count(record, "file_bytes", speed->file_bytes);
    record_set_flag(record, "direct", speed->is_direct);
}

/* Each alone, so that a slow drive shows. One folder has been measured already. */
static milu_status record_folders(struct session *session, const struct folders *scratch,
                                  struct disk_speed speed) {
    record_set(&session->record, "scratch", json_array());
    for (unsigned i = 0; i < scratch->count; i++) {
        struct folders one = folders_one(scratch->paths[i]);
        context_report(session->context, "disk", (double)i / scratch->count);
        if (scratch->count > 1)
            TRY(disk_speed_measure(session->context, &speed, &one, NULL, speed.transfer_bytes,
                                   folder_seconds));
        struct record folder = record_new();
        record_set_text(&folder, "folder", scratch->paths[i]);
        record_speed(&folder, &speed);
        record_append_entry(&session->record, "scratch", folder);
    }
    return MILU_OK;
}

milu_status bench_disk_run(struct session *session) {
    struct record *record = &session->record;
    struct digits_request request;
    struct plan_needs plan;
    struct duration duration;
    TRY(choose_device(session));
    TRY(plan_run(session, &request, &plan));
    TRY(duration_estimate(session->context, &duration, &request, &plan, 1, estimate_seconds));
    TRY(record_folders(session, &request.limits.scratch, duration.disk_speed));
    record_speed(record, &duration.disk_speed);
    record_set_count(record, "digits", request.digits);
    record_set_count(record, "memory_bytes", plan.memory_bytes);
    record_set_count(record, "disk_bytes", plan.disk_bytes);
    computation_record_traffic(record, plan.moved);
    plan_record_duration(record, &duration, 0);
    record_set_text(record, "bound_by",
                    duration.disk > duration.arithmetic ? "disk" : "arithmetic");
    session_record_run(session, plan.device, 0);
    return MILU_OK;
}

static void print_speed(const struct record *speed, const char *name) {
    printf("%10s/s  %10s/s  %s%s\n", record_rate(speed, "read_bytes_per_second").text,
           record_rate(speed, "write_bytes_per_second").text, name,
           record_flag(speed, "direct") ? "" : " (through the page cache, so perhaps too fast)");
}

void bench_disk_print(const struct session *session) {
    const struct record *record = &session->record;
    printf("%12s  %12s  in scattered transfers of %s\n", "read", "write",
           record_bytes(record, "transfer_bytes").text);
    for (size_t i = 0; i < record_length(record, "scratch"); i++) {
        struct record folder = record_entry(record, "scratch", i);
        print_speed(&folder, record_text(&folder, "folder"));
    }
    if (record_length(record, "scratch") > 1)
        print_speed(record, "all together");
    printf("\n%s digits in %s of memory would read %s and write %s.\n",
           count_short(record_count(record, "digits")).text,
           record_bytes(record, "memory_bytes").text, record_bytes(record, "read_bytes").text,
           record_bytes(record, "written_bytes").text);
    printf("The disk would take about %s, and the arithmetic on %s about %s.\n",
           record_duration(record, "estimate.disk_seconds").text, session_device_text(session).text,
           record_duration(record, "estimate.arithmetic_seconds").text);
    printf("So the %s binds, and the run takes about %s.\n", record_text(record, "bound_by"),
           record_duration(record, "estimated_seconds").text);
}
