/* Prints what the model found. */
#ifndef MILU_BENCH_MANY_CORES_REPORT_H
#define MILU_BENCH_MANY_CORES_REPORT_H

#include "record.h"
#include "schedule.h"

struct findings {
    int threads;
    const struct ledger *alone, *model, *real; /* the last may be NULL */
    const struct recording *recording;         /* that the model played */
};

void report_phases(const struct findings *findings);

/* The functions that lose the most, by the names that addr2line finds for them. */
void report_losses(const struct findings *findings, struct context *context, size_t rows);

#endif
