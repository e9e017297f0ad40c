/* A model of pi on more cores than this machine has: docs/internals/many-cores.md.
 *
 *     bench_many_cores DIGITS THREADS[,THREADS...] [OPTION...]
 *
 * --repeats N  records each run N times, to take out what other programs add
 * --rows N     lists the N largest losses
 * --costs N    makes sharing cost N times as much as is assumed below
 * --real       also runs the threads for real
 * --no-faults  leaves page faults out of every time, for a virtual machine where theirs varies */
#include <getopt.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/count.h"
#include "base/os/machine.h"
#include "base/word.h"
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
    bool real, no_faults;
};

/* All the recordings of one run. */
struct subject {
    int threads;
    enum recording_kind kind;
    struct recording recording; /* with the least time of each task */
    double fastest[PHASES];     /* the least sum of each phase */
};

static milu_status record_once(struct study *study, struct subject *subject) {
    bool is_first = subject->recording.trace.count == 0;
    struct recording again, *recording = is_first ? &subject->recording : &again;
    study->context.threads = subject->threads;
    milu_status status =
        record(&study->context, recording, &study->request, subject->kind, study->no_faults);
    double seconds[PHASES] = {0};
    trace_sum(&recording->trace, seconds);
    for (enum trace_phase phase = 0; phase < PHASES; phase++)
        subject->fastest[phase] =
            fmin(seconds[phase], is_first ? INFINITY : subject->fastest[phase]);
    if (is_first)
        return status;
    if (status == MILU_OK && !trace_keep_least(&subject->recording.trace, &again.trace))
        status = context_fail(&study->context, MILU_NO_MEMORY,
                              "two runs had different plans; free some memory");
    trace_clear(&again.trace);
    return status;
}

/* The runs alternate, since the speed of a shared machine drifts. */
static milu_status record_all(struct study *study, struct subject *subjects, int count) {
    for (uint64_t round = 0; round < word_max(1, study->repeats); round++)
        for (int i = 0; i < count; i++) {
            TRY(record_once(study, &subjects[i]));
            if (subjects[i].recording.result.hash61 != subjects->recording.result.hash61)
                return context_fail(&study->context, MILU_WRONG,
                                    "the digits on %d threads differ; report it as a bug",
                                    subjects[i].threads);
        }
    return MILU_OK;
}

/* The least times of many short tasks add up to less than any run took, which would flatter the
 * model. So they only share out the time of each phase, and that is its fastest recording's. */
static void schedule(const struct study *study, struct ledger *ledger, struct subject *subject) {
    struct trace *trace = &subject->recording.trace;
    double least[PHASES] = {0}, factors[PHASES];
    trace_sum(trace, least);
    for (enum trace_phase phase = 0; phase < PHASES; phase++)
        factors[phase] = least[phase] > 0 ? subject->fastest[phase] / least[phase] : 1;
    trace_scale(trace, factors);
    schedule_trace(ledger, trace, subject->threads, sharing_costs((double)study->costs));
}

static void report_all(struct study *study, struct subject *subjects, int count) {
    struct ledger alone, model, real;
    schedule(study, &alone, subjects);
    for (int i = 1; i < count; i += 1 + study->real) {
        const struct recording *recording = &subjects[i].recording;
        schedule(study, &model, &subjects[i]);
        if (study->real)
            schedule(study, &real, &subjects[i + 1]);
        printf("%sA model of %s digits of pi on %d threads, in %s:\n", i > 1 ? "\n" : "",
               count_short(study->request.digits).text, subjects[i].threads,
               count_bytes(recording->result.plan.memory_bytes).text);
        struct findings findings = {subjects[i].threads, &alone, &model, study->real ? &real : NULL,
                                    recording};
        report_phases(&findings);
        if (study->rows)
            report_losses(&findings, &study->context, study->rows);
    }
}

static milu_status run_study(struct study *study) {
    struct subject *subjects = allocate(1 + 2 * COUNT_LIST_MAX, sizeof *subjects);
    int count = 0;
    subjects[count++] = (struct subject){1, .kind = RECORD_ALONE};
    for (int i = 0; i < study->threads.length; i++) {
        int threads = (int)study->threads.entries[i];
        subjects[count++] = (struct subject){threads, .kind = RECORD_TASKS};
        if (study->real)
            subjects[count++] = (struct subject){threads, .kind = RECORD_REAL};
    }
    milu_status status = record_all(study, subjects, count);
    if (status == MILU_OK)
        report_all(study, subjects, count);
    for (int i = 0; i < count; i++)
        trace_clear(&subjects[i].recording.trace);
    free(subjects);
    return status;
}

static milu_status usage(struct context *context) {
    return context_fail(context, MILU_INVALID,
                        "give DIGITS THREADS[,THREADS...] [--repeats N] [--rows N] [--costs N] "
                        "[--real] [--no-faults], with 1 to %d threads",
                        MACHINE_THREADS_MAX);
}

static milu_status parse(struct study *study, int argc, char **argv) {
    static const struct option options[] = {
        {"repeats", required_argument, NULL, 0}, {"rows", required_argument, NULL, 1},
        {"costs", required_argument, NULL, 2},   {"real", no_argument, NULL, 'r'},
        {"no-faults", no_argument, NULL, 'f'},   {0}};
    struct context *context = &study->context;
    uint64_t *const counts[] = {&study->repeats, &study->rows, &study->costs};
    for (int option; (option = getopt_long(argc, argv, "", options, NULL)) != -1;) {
        if (option == '?')
            return usage(context);
        if (option == 'r')
            study->real = true;
        else if (option == 'f')
            study->no_faults = true;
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
