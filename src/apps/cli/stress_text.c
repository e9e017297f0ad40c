#include "apps/cli/stress_text.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

enum { NAMED_MAX = 8 };

/* "312.5m" or "1.25b", as --min-rate takes it. */
static struct count_text rate_text(double rate) {
    struct count_text result = {"-"};
    if (rate > 0)
        snprintf(result.text, sizeof result.text, "%.*f%c", rate < 1e9 ? 1 : 2,
                 rate / (rate < 1e9 ? 1e6 : 1e9), rate < 1e9 ? 'm' : 'b');
    return result;
}

struct stress_totals stress_totals_none(void) {
    return (struct stress_totals){
        .first_fault_seconds = NAN, .cpu.celsius = NAN, .gpu.celsius = NAN};
}

struct stress_totals stress_totals_of(const struct stress_result *so_far) {
    struct stress_totals totals = {.seconds = so_far->seconds,
                                   .first_fault_seconds = NAN,
                                   .cpu.celsius = so_far->cpu_celsius,
                                   .gpu.celsius = so_far->gpu_celsius};
    for (int i = 0; i < so_far->workers; i++) {
        const struct stress_tally *tally = &so_far->tallies[i];
        struct stress_device_totals *device =
            tally->device == DEVICE_GPU ? &totals.gpu : &totals.cpu;
        totals.rounds += tally->rounds;
        totals.faults += tally->faults;
        totals.first_fault_seconds = fmin(totals.first_fault_seconds, tally->first_fault_seconds);
        totals.failed |= tally->problem[0] != '\0';
        device->present = true;
        device->rate += tally->status == MILU_OK ? tally->rate : 0;
    }
    return totals;
}

static void add_device(struct stress_device_totals *sum, const struct stress_device_totals *more) {
    sum->present |= more->present;
    sum->rate += more->rate;
    sum->celsius = fmax(sum->celsius, more->celsius);
}

void stress_totals_add(struct stress_totals *sum, const struct stress_totals *more) {
    sum->seconds = fmax(sum->seconds, more->seconds);
    sum->rounds += more->rounds;
    sum->faults += more->faults;
    sum->first_fault_seconds = fmin(sum->first_fault_seconds, more->first_fault_seconds);
    sum->failed |= more->failed;
    add_device(&sum->cpu, &more->cpu);
    add_device(&sum->gpu, &more->gpu);
}

static void log_device(const char *name, const struct stress_device_totals *device) {
    if (!device->present)
        return;
    fprintf(stderr, "  %s %s " STRESS_RATE_UNIT "/s", name, rate_text(device->rate).text);
    if (!isnan(device->celsius))
        fprintf(stderr, " %.0f C", device->celsius);
}

void stress_log_totals(const struct stress_totals *totals) {
    uint64_t seconds = (uint64_t)totals->seconds;
    fprintf(stderr, "%" PRIu64 ":%02d:%02d  rounds %" PRIu64 "  faults %" PRIu64, seconds / 3600,
            (int)(seconds / 60 % 60), (int)(seconds % 60), totals->rounds, totals->faults);
    log_device("cpu", &totals->cpu);
    log_device("gpu", &totals->gpu);
}

void stress_log_failure(int earlier, const char *part, int index) {
    if (earlier < NAMED_MAX)
        fprintf(stderr, "%s%s %d", earlier ? ", " : "  FAILED: ", part, index);
}

void stress_log(void *listener, const struct stress_result *so_far) {
    (void)listener;
    struct stress_totals totals = stress_totals_of(so_far);
    stress_log_totals(&totals);
    for (int i = 0, named = 0; i < so_far->workers; i++) {
        const struct stress_tally *tally = &so_far->tallies[i];
        if (tally->problem[0])
            stress_log_failure(named++, stress_part(tally), tally->index);
    }
    fputc('\n', stderr);
}

static void print_worker(const struct record *worker) {
    uint64_t rounds = record_count(worker, "rounds"), faults = record_count(worker, "faults");
    printf("%-9s %8" PRIu64 " %7" PRIu64 " %17s %11s  ", record_text(worker, "name"), rounds,
           faults, rate_text(record_real(worker, "rate")).text,
           record_bytes(worker, "memory_bytes").text);
    if (faults)
        printf("after %s, ", record_duration(worker, "first_fault_seconds").text);
    puts(!record_flag(worker, "ok") ? record_text(worker, "problem")
         : rounds                   ? "ok"
                                    : "stopped in its first round");
}

void stress_print_first_fault(const struct record *record) {
    if (record_count(record, "faults"))
        printf(", first fault after %s", record_duration(record, "first_fault_seconds").text);
    if (record_flag(record, "stopped_on_error"))
        printf(", stopped on error");
}

void stress_print(const struct session *session) {
    const struct record *record = &session->record;
    printf("%-9s %8s %7s %17s %11s  %s\n", "part", "rounds", "faults", STRESS_RATE_UNIT "/s",
           "memory", "verdict");
    for (size_t i = 0; i < record_length(record, "workers"); i++) {
        struct record worker = record_entry(record, "workers", i);
        print_worker(&worker);
    }
    uint64_t rounds = record_count(record, "rounds"), faults = record_count(record, "faults");
    printf("%s%s: %s round%s and %s fault%s in %s", record_flag(record, "ok") ? "PASSED" : "FAILED",
           record_flag(record, "interrupted") ? " so far" : "", count_grouped(rounds).text,
           count_plural(rounds), count_grouped(faults).text, count_plural(faults),
           record_duration(record, "seconds.compute").text);
    stress_print_first_fault(record);
    if (record_real(record, "rate") > 0)
        printf(", %s " STRESS_RATE_UNIT "/s", rate_text(record_real(record, "rate")).text);
    if (record_flag(record, "too_slow"))
        printf(", below --min-rate");
    if (record_real(record, "cpu_celsius") > 0)
        printf(", cpu up to %.0f C", record_real(record, "cpu_celsius"));
    if (record_real(record, "gpu_celsius") > 0)
        printf(", gpu up to %.0f C", record_real(record, "gpu_celsius"));
    putchar('\n');
}
