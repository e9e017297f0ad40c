/* A preset of the sweep: digits of pi at standard sizes, on one thread, all threads and the GPU. */
#include <stdlib.h>
#include <string.h>

#include "apps/cli/bench/disk.h"
#include "apps/cli/bench/schedule.h"
#include "apps/cli/bench/table.h"
#include "apps/cli/commands.h"
#include "apps/cli/suggest.h"
#include "apps/cli/sweep/file.h"
#include "apps/cli/sweep/outputs.h"
#include "base/os/clock.h"
#include "base/os/machine.h"

static const struct count_list standard_sizes = {
    5, {1000000, 10000000, 100000000, 1000000000, 10000000000}};

enum { DEFAULT_REPEAT = 3 };

/* Sizes that were asked for by name get a day, which is no limit in practice. */
static const double default_seconds = 60, named_sizes_seconds = 86400;

/* A point is repeated only within this time, since a long run is steady enough by itself. */
static const double repeat_seconds = 6;

/* `options` are the study's own, a copy of the command line's. */
static milu_status plan(struct study *study, struct option_values *options) {
    if (options->given[OPTION_FOR] && options->for_seconds <= 0)
        return context_fail(study->context, MILU_INVALID,
                            "--for: no size can run in no time; try --for 10s");
    double seconds = options->given[OPTION_FOR]  ? options->for_seconds
                     : options->size_list.length ? named_sizes_seconds
                                                 : default_seconds;
    if (!options->size_list.length)
        options->size_list = standard_sizes;
    uint64_t threads = (uint64_t)machine_threads();
    study->usual_threads = (struct count_list){threads > 1 ? 2 : 1, {1, threads}};
    study->repeat_seconds = options->repeat ? INFINITY : repeat_seconds;
    study->sweep.is_bench = true;
    TRY(study_read_workload(study, &digits_command.name, 1));
    TRY(study_begin(study, DEFAULT_REPEAT, seconds));
    return study_list_points(study);
}

/* A bench that was cut short or skipped everywhere has no result. One that failed has its verdict.
 */
static milu_status require_result(const struct study *study) {
    const struct point *first = study->sweep.points;
    if (sweep_size_up_to(&study->sweep, UINT64_MAX) ||
        study_worst_point(&study->sweep, &(milu_status){0}))
        return MILU_OK;
    return context_fail(study->context, MILU_NO_MEMORY,
                        "nothing fitted (%s: %s); give a smaller --size or a longer --for",
                        point_name(first).text, first->note);
}

/* The saved file says that it is a sweep's, so that every release of `milu report` takes it. It
 * lacks the comparison, which a report makes afresh. */
static milu_status save(struct session *session, struct sweep_outputs *outputs) {
    record_set_text(&session->record, "command", sweep_command.name);
    milu_status status = sweep_outputs_write(session, outputs);
    record_set_text(&session->record, "command", bench_command.name);
    return status;
}

static milu_status measure(struct study *study, struct sweep_outputs *outputs) {
    double started = clock_seconds();
    milu_status status = bench_measure(study);
    study_record(study, clock_seconds() - started);
    TRY(status);
    TRY(require_result(study));
    TRY(save(study->session, outputs));
    TRY(bench_record_comparison(study->session, &study->sweep));
    return study_verdict(study);
}

static bool is_of_disk(const struct session *session) {
    return session->arguments.operand_count > 0;
}

static milu_status run_disk(struct session *session) {
    const char *word = session->arguments.operands[0];
    if (strcmp(word, "disk") != 0)
        return suggest_operand(session->context, session->program, &bench_command,
                               &session->arguments.options, word);
    for (const int *id = bench_command.options; *id; id++)
        if (session->arguments.options.given[*id] && !bench_disk_takes(*id))
            return context_fail(session->context, MILU_INVALID,
                                "bench disk has no use for %s; leave it out",
                                option_row(*id)->name);
    return bench_disk_run(session);
}

static milu_status run(struct session *session) {
    const bool *given = session->arguments.options.given;
    if (is_of_disk(session))
        return run_disk(session);
    if (given[OPTION_SCRATCH] || given[OPTION_MEMORY])
        return context_fail(session->context, MILU_INVALID,
                            "%s is for 'milu bench disk'; add that word, or leave the option out",
                            given[OPTION_SCRATCH] ? "--scratch" : "--memory");
    struct option_values options = session->arguments.options;
    struct study study = study_new(session);
    struct sweep_outputs outputs;
    study.options = &options;
    milu_status status = sweep_outputs_init(session, &outputs);
    if (status == MILU_OK)
        status = plan(&study, &options);
    if (status == MILU_OK)
        status = measure(&study, &outputs);
    sweep_outputs_clear(&outputs);
    study_clear(&study);
    return status;
}

static void print(const struct session *session) {
    if (is_of_disk(session)) {
        bench_disk_print(session);
        return;
    }
    sweep_command.print(session);
    if (!sweep_outputs_on_stdout(&session->arguments.options))
        bench_print_comparison(&session->record);
}

static void summarize(const struct session *session) {
    const struct record *record = &session->record;
    const struct option_values *options = &session->arguments.options;
    if (is_of_disk(session))
        return;
    size_t points = record_length(record, "runs");
    fprintf(stderr, "%zu point%s of pi in %s, every run checked%s\n", points, count_plural(points),
            record_duration(record, "seconds.total").text,
            options->report || options->export ? "" : "; add --report bench.html for a page");
    sweep_outputs_summarize(session, options->report);
}

const struct command bench_command = {
    .name = "bench",
    .operands = "[disk]",
    .most_operands = 1,
    .summary = "Time this machine on digits of pi, beside reference machines",
    .description =
        "Computes 1m, 10m, 100m, 1b and 10b digits of pi, checked, on one thread, on all\n"
        "threads and on any GPU. It takes a minute, or as long as --for says, and skips\n"
        "the sizes that would not fit in that time or in memory. Sizes given with --size\n"
        "take as long as they need. The times are set beside those of machines that the\n"
        "project has measured. -o saves a sweep file for milu report.\n"
        "'bench disk' measures the folders of --scratch as a run would use them, and says\n"
        "whether they or the arithmetic would bind in a run of --size digits in --memory.",
    .options = {OPTION_SIZE_LIST, OPTION_FOR, OPTION_DEVICE_LIST, OPTION_THREADS_LIST,
                OPTION_REPEAT, OPTION_OUTPUT, OPTION_CSV, OPTION_REPORT, OPTION_EXPORT,
                OPTION_TITLE, OPTION_AUTHOR, OPTION_LANG, OPTION_SCRATCH, OPTION_MEMORY},
    .examples = {{"milu bench", "how fast is this machine?"},
                 {"milu bench -o mine.json --report mine.html", "saved, and on a page"},
                 {"milu bench --size 1b --threads all", "one size, however long it takes"},
                 {"milu bench --for 10m --device gpu", "more time, on the card alone"},
                 {"milu bench disk --scratch /mnt/a --scratch /mnt/b",
                  "are these drives fast enough?"}},
    .run = run,
    .print = print,
    .summarize = summarize,
};
