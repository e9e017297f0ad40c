#include "report.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/os/child.h"
#include "base/os/path.h"

static const char *const phase_names[] = {"series", "divide", "check", "convert", "outside"};

/* The totals of some phases. */
struct row {
    double alone, model, real, bytes;
    double thread_seconds[USES];
};

static struct row row_of(const struct findings *findings, enum trace_phase first,
                         enum trace_phase last) {
    struct row row = {0};
    const struct ledger *model = findings->model;
    for (enum trace_phase phase = first; phase <= last; phase++) {
        row.alone += findings->alone->seconds[phase];
        row.model += model->seconds[phase];
        row.real += findings->real ? findings->real->seconds[phase] : 0;
        row.bytes += findings->recording->bytes[phase];
    }
    for (const struct account *each = model->accounts; each < model->accounts + model->count;
         each++)
        for (enum use use = 0; use < USES && each->phase >= first && each->phase <= last; use++)
            row.thread_seconds[use] += each->thread_seconds[use];
    return row;
}

static void print_row(const struct findings *findings, const char *name, struct row row) {
    double percent = 100 / (findings->threads * row.model), work = row.thread_seconds[USE_WORK];
    printf("%-8s %8.3f %8.4f %9.1f%% %5.1f%% %5.1f%%", name, row.alone, row.model,
           row.alone * percent, work * percent, (work - row.alone) * percent);
    for (enum use use = USE_SERIAL; use < USES; use++)
        printf(" %8.1f%%", row.thread_seconds[use] * percent);
    printf(" %6.1f %6.0f", row.bytes / 1e9, row.bytes / 1e9 / row.model);
    if (findings->real)
        printf(" %8.4f %10.3f", row.real, row.model / row.real);
    putchar('\n');
}

void report_phases(const struct findings *findings) {
    printf("%-8s %8s %8s %10s %6s %6s %9s %9s %9s %9s %6s %6s%s\n", "phase", "alone s", "model s",
           "efficiency", "busy", "extra", "serial", "few tasks", "imbalance", "barriers", "GB",
           "GB/s", findings->real ? "   real s model/real" : "");
    for (enum trace_phase phase = SERIES; phase < OUTSIDE; phase++)
        print_row(findings, phase_names[phase], row_of(findings, phase, phase));
    print_row(findings, "compute", row_of(findings, SERIES, CONVERT));
    print_row(findings, "whole", row_of(findings, SERIES, OUTSIDE));
}

static double loss_of(const struct account *account) {
    double loss = 0;
    for (enum use use = USE_SERIAL; use < USES; use++)
        loss += account->thread_seconds[use];
    return loss;
}

static int by_falling_loss(const void *a, const void *b) {
    return (loss_of(a) < loss_of(b)) - (loss_of(a) > loss_of(b));
}

/* Prints "function (file)", or the function's offset in the program if addr2line is missing. */
static void print_name(struct context *context, const void *function) {
    Dl_info program;
    if (!function || !dladdr(function, &program)) {
        puts("(the end of a step)");
        return;
    }
    char offset[32], name[128], file[128];
    snprintf(offset, sizeof offset, "%#tx", (const char *)function - (char *)program.dli_fbase);
    struct path self = path_format("/proc/%d/exe", (int)getpid());
    const char *const words[] = {"addr2line", "-fse", self.text, offset, NULL};
    struct child child;
    if (child_run(context, &child, (struct child_request){words, .limit_seconds = 10}) == MILU_OK &&
        sscanf(child.output, "%127s %127[^:]", name, file) == 2)
        printf(*file == '?' ? "%s\n" : "%s (%s)\n", name, file);
    else
        puts(offset);
    child_clear(&child);
}

void report_losses(const struct findings *findings, struct context *context, size_t rows) {
    struct ledger sorted = *findings->model;
    qsort(sorted.accounts, sorted.count, sizeof *sorted.accounts, by_falling_loss);
    double percent = 100 / (findings->threads * row_of(findings, SERIES, OUTSIDE).model);
    printf("\nThe largest losses, as shares of the whole run:\n"
           "%-8s %8s %8s %9s %9s %9s %9s %9s  %s\n",
           "phase", "regions", "tasks", "busy", "serial", "few tasks", "imbalance", "barriers",
           "in or before");
    for (size_t i = 0; i < rows && i < sorted.count; i++) {
        const struct account *account = &sorted.accounts[i];
        printf("%-8s %8llu %8llu", phase_names[account->phase],
               (unsigned long long)account->regions, (unsigned long long)account->tasks);
        for (enum use use = 0; use < USES; use++)
            printf(" %8.2f%%", account->thread_seconds[use] * percent);
        printf("  ");
        print_name(context, account->function);
    }
}
