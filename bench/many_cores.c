/* A model of pi on more cores than this machine has: docs/internals/many-cores.md.
 *
 *     bench_many_cores DIGITS THREADS[,THREADS...] [--repeats N] [--rows N] [--costs N] [--real]
 *
 * --repeats  records each run N times, to take out what other programs add
 * --rows     lists the N largest losses
 * --costs    makes sharing cost N times as much as is assumed below
 * --real     also runs the threads for real */
#include <getopt.h>
#include <math.h>
#include <stdio.h>

#include "base/count.h"
#include "base/os/machine.h"
#include "constants/constants.h"
#include "many_cores/report.h"

/* Assumed for a server of two sockets, and not measured on one. */
static struct sharing_costs sharing_costs(double factor) {
    return (struct sharing_costs){.line = 100e-9 * factor,
                                  .notice = 1e-6 * factor,
                                  .wake_call = 5e-6 * factor,
                                  .wake = 50e-6 * factor,
                                  .start = 20e-6 * factor};
}

struct study {
    struct context context;
    struct digits_request request;
    struct count_list threads;
    uint64_t repeats, rows, costs;
    bool real;
    uint64_t hash; /* of the digits, from the run alone */
};

static milu_status record_checked(struct study *study, struct recording *recording,
                                  enum recording_kind kind) {
    TRY(record(&study->context, recording, &study->request, kind));
    if (kind == RECORD_ALONE)
        study->hash = recording->result.hash61;
    if (recording->result.hash61 != study->hash || recording->result.faults)
        return context_fail(&study->context, MILU_WRONG,
                            "a run failed a check, or its digits differ; report it as a bug");
    return MILU_OK;
}

/* The least times of many short tasks add up to less than any run took, which would flatter the
 * model. So they only share out the time of each phase, and that is its fastest recording's. */
static milu_status repeat(struct study *study, struct trace *trace, enum recording_kind kind) {
    double fastest[PHASES] = {0}, least[PHASES] = {0}, factors[PHASES];
    trace_sum(trace, fastest);
    for (uint64_t i = 1; i < study->repeats; i++) {
        struct recording again;
        double seconds[PHASES] = {0};
        milu_status status = record_checked(study, &again, kind);
        if (status == MILU_OK && !trace_keep_least(trace, &again.trace))
            status = context_fail(&study->context, MILU_NO_MEMORY,
                                  "two runs had different plans; free some memory");
        trace_sum(&again.trace, seconds);
        trace_clear(&again.trace);
        TRY(status);
        for (enum trace_phase phase = 0; phase < PHASES; phase++)
            fastest[phase] = fmin(fastest[phase], seconds[phase]);
    }
    trace_sum(trace, least);
    for (enum trace_phase phase = 0; phase < PHASES; phase++)
        factors[phase] = least[phase] > 0 ? fastest[phase] / least[phase] : 1;
    trace_scale(trace, factors);
    return MILU_OK;
}

/* Leaves the recording without its trace. */
static milu_status measure(struct study *study, struct ledger *ledger, struct recording *recording,
                           int threads, enum recording_kind kind) {
    study->context.threads = threads;
    milu_status status = record_checked(study, recording, kind);
    if (status == MILU_OK)
        status = repeat(study, &recording->trace, kind);
    if (status == MILU_OK)
        schedule_trace(ledger, &recording->trace, threads, sharing_costs((double)study->costs));
    trace_clear(&recording->trace);
    return status;
}

static milu_status run_study(struct study *study) {
    struct ledger alone, model, real;
    struct recording recording, other;
    TRY(measure(study, &alone, &other, 1, RECORD_ALONE));
    for (int i = 0; i < study->threads.length; i++) {
        int threads = (int)study->threads.entries[i];
        TRY(measure(study, &model, &recording, threads, RECORD_TASKS));
        if (study->real)
            TRY(measure(study, &real, &other, threads, RECORD_REAL));
        printf("%sA model of %s digits of pi on %d threads, in %s:\n", i ? "\n" : "",
               count_short(study->request.digits).text, threads,
               count_bytes(recording.result.plan.memory_bytes).text);
        struct findings findings = {threads, &alone, &model, study->real ? &real : NULL,
                                    &recording};
        report_phases(&findings);
        if (study->rows)
            report_losses(&findings, &study->context, study->rows);
        fflush(stdout);
    }
    return MILU_OK;
}

static milu_status usage(struct context *context) {
    return context_fail(context, MILU_INVALID,
                        "give DIGITS THREADS[,THREADS...] [--repeats N] [--rows N] [--costs N] "
                        "[--real], with 1 to %d threads",
                        MACHINE_THREADS_MAX);
}

static milu_status parse(struct study *study, int argc, char **argv) {
    static const struct option options[] = {{"repeats", required_argument, NULL, 0},
                                            {"rows", required_argument, NULL, 1},
                                            {"costs", required_argument, NULL, 2},
                                            {"real", no_argument, NULL, 'r'},
                                            {0}};
    struct context *context = &study->context;
    uint64_t *const counts[] = {&study->repeats, &study->rows, &study->costs};
    for (int option; (option = getopt_long(argc, argv, "", options, NULL)) != -1;) {
        if (option == '?')
            return usage(context);
        if (option == 'r')
            study->real = true;
        else
            TRY(count_parse(context, counts[option], optarg));
    }
    if (argc - optind != 2)
        return usage(context);
    TRY(count_parse(context, &study->request.digits, argv[optind]));
    TRY(count_parse_list(context, &study->threads, argv[optind + 1]));
    for (int i = 0; i < study->threads.length; i++)
        if (study->threads.entries[i] < 1 || study->threads.entries[i] > MACHINE_THREADS_MAX)
            return usage(context);
    return MILU_OK;
}

int main(int argc, char **argv) {
    struct study study = {
        .request = {.constant = &constant_pi, .base = 10}, .repeats = 2, .rows = 12, .costs = 1};
    context_init(&study.context);
    milu_status status = parse(&study, argc, argv);
    if (status == MILU_OK)
        status = run_study(&study);
    if (status != MILU_OK)
        fprintf(stderr, "bench_many_cores: %s\n", study.context.message);
    return (int)status;
}
