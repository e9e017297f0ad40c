#include "apps/cli/options.h"

#include <stdio.h>
#include <string.h>

#include "apps/accelerator/protocol.h"
#include "base/os/machine.h"
#include "base/word.h"
#include "task/task.h"

#define FIELD(name) offsetof(struct option_values, name)
#define ANY UINT64_MAX

const int options_common[] = {OPTION_JSON, OPTION_QUIET,   OPTION_PROGRESS,
                              OPTION_HELP, OPTION_VERSION, OPTION_END};

// clang-format off
static const struct option own_options[OPTION_IDS] = {
    [OPTION_JSON] = {"--json", NULL, VALUE_NONE, 0, FIELD(json), 0, 0,
        "Print one JSON object instead of text"},
    [OPTION_QUIET] = {"--quiet", NULL, VALUE_NONE, 'q', FIELD(quiet), 0, 0,
        "Show no progress and no summary"},
    [OPTION_HELP] = {"--help", NULL, VALUE_NONE, 'h', FIELD(help), 0, 0,
        "Show this help"},
    [OPTION_VERSION] = {"--version", NULL, VALUE_NONE, 'V', FIELD(version), 0, 0,
        "Show the version"},
    [OPTION_PROGRESS] = {"--progress", "auto|lines|none", VALUE_CHOICE, 0, FIELD(progress), 0, 0,
        "auto is a bar on a terminal, and lines elsewhere"},

    [OPTION_OUTPUT] = {"--output", "FILE", VALUE_PATH, 'o', FIELD(output), 0, 0,
        "Write to FILE, which appears only when whole"},
    [OPTION_FORMAT] = {"--format", "text|grouped|ycd", VALUE_CHOICE, 0, FIELD(format), 0, 0,
        "Layout of the output (default: text)"},
    [OPTION_BLOCK_SIZE] = {"--block-size", "N", VALUE_COUNT, 0, FIELD(block_size), 1, ANY,
        "Digits in each .ycd file"},
    [OPTION_HEX_OUTPUT] = {"--hex-output", "FILE", VALUE_PATH, 0, FIELD(hex_output), 0, 0,
        "Also write the hex digits of the same precision"},
    [OPTION_RECORD] = {"--record", "FILE.json", VALUE_PATH, 0, FIELD(record), 0, 0,
        "Save what others need to confirm the run"},
    [OPTION_PLAN] = {"--plan", NULL, VALUE_NONE, 0, FIELD(plan), 0, 0,
        "Show the device, memory and disk needed, and stop"},
    [OPTION_TIME] = {"--time", NULL, VALUE_NONE, 0, FIELD(time), 0, 0,
        "With --plan: estimate the duration, within 15 s"},
    [OPTION_AS_IF] = {"--as-if", NULL, VALUE_NONE, 0, FIELD(as_if), 0, 0,
        "With --plan: for the memory and threads given"},
    [OPTION_RANKS] = {"--ranks", "R", VALUE_COUNT, 0, FIELD(ranks), 1, INT32_MAX,
        "With --as-if: for R such machines, under MPI"},
    [OPTION_NO_CHECK] = {"--no-check", NULL, VALUE_NONE, 0, FIELD(no_check), 0, 0,
        "Skip the checks on the result"},
    [OPTION_COUNT] = {"--count", "C", VALUE_COUNT, 0, FIELD(count), 1, ANY,
        "How many digits to print"},

    [OPTION_FILE_BASE] = {"--base", "10|16", VALUE_CHOICE, 0, FIELD(file_hexadecimal), 0, 0,
        "Base of a file that could be either"},
    [OPTION_QUICK] = {"--quick", NULL, VALUE_NONE, 0, FIELD(quick), 0, 0,
        "Check without computing the digits again"},
    [OPTION_HASH61] = {"--hash61", "H", VALUE_COUNT, 0, FIELD(hash61), 0, ANY,
        "Compare with a published hash, and compute nothing"},
    [OPTION_FROM_POSITION] = {"--from", "POSITION", VALUE_COUNT, 0, FIELD(from_position), 1, ANY,
        "Where to start; 1 is the first after the point"},
    [OPTION_ALL] = {"--all", NULL, VALUE_NONE, 0, FIELD(all), 0, 0,
        "Print every match, not just the first"},

    [OPTION_TERMS] = {"--terms", "N", VALUE_COUNT, 0, FIELD(terms), 1, ANY,
        "Terms, intervals or samples"},
    [OPTION_DOUBLINGS] = {"--doublings", "K", VALUE_COUNT, 0, FIELD(doublings), 0, ANY,
        "Times to double the hexagon's sides"},
    [OPTION_SIZE] = {"--size", "N", VALUE_COUNT, 0, FIELD(size), 1, ANY,
        "Elements, intervals or bodies"},
    [OPTION_PRINT] = {"--print", NULL, VALUE_NONE, 0, FIELD(print), 0, 0,
        "Print the output array"},
    [OPTION_REF] = {"--ref", "X", VALUE_REAL, 0, FIELD(ref), 0, 0,
        "The point that distances are measured from"},
    [OPTION_FROM] = {"--from", "A", VALUE_REAL, 0, FIELD(from), 0, 0,
        "Lower limit of the integral"},
    [OPTION_TO] = {"--to", "B", VALUE_REAL, 0, FIELD(to), 0, 0,
        "Upper limit of the integral"},
    [OPTION_STEPS] = {"--steps", "S", VALUE_COUNT, 0, FIELD(steps), 1, ANY,
        "Time steps to simulate"},
    [OPTION_FOR] = {"--for", "DURATION", VALUE_DURATION, 0, FIELD(for_seconds), 0, 0,
        "How long to run, such as 90s, 10m or 1h30m"},
    [OPTION_STOP_ON_ERROR] = {"--stop-on-error", NULL, VALUE_NONE, 0, FIELD(stop_on_error), 0, 0,
        "Stop at the first fault"},
    [OPTION_MIN_RATE] = {"--min-rate", "RATE", VALUE_COUNT, 0, FIELD(min_rate), 1, ANY,
        "Fail a machine below RATE product digits a second"},

    [OPTION_DEVICE_LIST] = {"--device", "D", VALUE_DEVICE_LIST, 0, FIELD(device_list), 0, 0,
        "A device to try; repeat for several"},
    [OPTION_THREADS_LIST] = {"--threads", "LIST", VALUE_LIST, 0,
        FIELD(threads_list), 1, MACHINE_THREADS_MAX, "Thread counts for the CPU, such as 1,2,all"},
    [OPTION_RANKS_LIST] = {"--ranks", "LIST", VALUE_LIST, 0, FIELD(ranks_list), 1, INT32_MAX,
        "MPI rank counts"},
    [OPTION_GRID_LIST] = {"--grid", "LIST", VALUE_LIST, 0, FIELD(grid_list), 1, INT32_MAX,
        "Grid sizes for the GPU points"},
    [OPTION_BLOCK_LIST] = {"--block", "LIST", VALUE_LIST, 0, FIELD(block_list), 1, INT32_MAX,
        "Block sizes for the GPU points"},
    [OPTION_SIZE_LIST] = {"--size", "LIST", VALUE_LIST, 0, FIELD(size_list), 1, ANY,
        "Terms, sizes, digits or positions"},
    [OPTION_LAUNCHER] = {"--launcher", "COMMAND", VALUE_TEXT, 0, FIELD(launcher), 0, 0,
        "Starts the ranks; {} stands for their number"},
    [OPTION_REPEAT] = {"--repeat", "R", VALUE_COUNT, 0, FIELD(repeat), 1, INT32_MAX,
        "Timed runs of each point"},
    [OPTION_TIME_LIMIT] = {"--time-limit", "DURATION", VALUE_DURATION, 0, FIELD(time_limit), 0, 0,
        "Give up on a point after this long"},
    [OPTION_CSV] = {"--csv", "FILE.csv", VALUE_PATH, 0, FIELD(csv), 0, 0,
        "Also write the table as CSV"},
    [OPTION_REPORT] = {"--report", "FILE.html", VALUE_PATH, 0, FIELD(report), 0, 0,
        "Also write a report with charts"},
    [OPTION_LANG] = {"--lang", "en|zh", VALUE_CHOICE, 0, FIELD(lang), 0, 0,
        "Language of the report (default: en)"},
    [OPTION_EXPORT] = {"--export", "DIR", VALUE_PATH, 0, FIELD(export), 0, 0,
        "Also write each chart and table into DIR"},
    [OPTION_TITLE] = {"--title", "TEXT", VALUE_TEXT, 0, FIELD(title), 0, 0,
        "Title of the report"},
    [OPTION_AUTHOR] = {"--author", "TEXT", VALUE_TEXT, 0, FIELD(author), 0, 0,
        "Author of the report"},
    [OPTION_PROGRAM] = {"--program", "METHOD=COMMAND", VALUE_TEXT_LIST, 0, FIELD(programs), 0, 0,
        "Time and check your program; repeat for several"},

    [OPTION_EXPECT_RANKS] = {"--expect-ranks", "R", VALUE_COUNT, 0,
        FIELD(expect_ranks), 1, INT32_MAX, "Fail unless the launcher started R ranks"},
    [OPTION_TASKS] = {"--tasks", "T", VALUE_COUNT, 0, FIELD(tasks), 1, TASKS_MAX,
        "How many tasks to cut the work into"},
    [OPTION_TASK] = {"--task", "I", VALUE_COUNT, 0, FIELD(task), 0, ANY,
        "Do only this task; the first is 0"},
    [OPTION_DONE] = {"--done", "FILE", VALUE_PATH, 0, FIELD(done), 0, 0,
        "Leave out the tasks that have a sum in FILE"},
    [OPTION_SKIP_DAMAGED] = {"--skip-damaged", NULL, VALUE_NONE, 0, FIELD(skip_damaged), 0, 0,
        "Pass over lines that cannot be read"},

    [OPTION_THRESHOLD] = {"--threshold", "LIMBS", VALUE_COUNT, 0, FIELD(threshold), 1, THRESHOLD_MAX,
        "Leave products below LIMBS x LIMBS words to GMP"},
};
// clang-format on

const struct option *option_row(int id) {
    return id < COMPUTE_OPTION_IDS ? &compute_option_table[id] : &own_options[id];
}

bool option_names_stdout(const char *path) {
    return path && (strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0);
}

/* Puts the number of allowed CPUs in place of a last entry "all", as in "all" or "1,2,all". */
static const char *spell_all_threads(char *buffer, size_t bytes, const char *text) {
    const char *comma = strrchr(text, ','), *last = comma ? comma + 1 : text;
    if (strcmp(last, "all") != 0)
        return text;
    int threads = (int)word_min((uint64_t)machine_cpus(), MACHINE_THREADS_MAX);
    int length = snprintf(buffer, bytes, "%.*s%d", (int)(last - text), text, threads);
    return (size_t)length < bytes ? buffer : text;
}

milu_status option_set(struct context *context, struct option_values *values, int id,
                       const char *text) {
    char threads[512];
    if (id == OPTION_THREADS_LIST || (id == OPTION_THREADS && !strchr(text, ',')))
        text = spell_all_threads(threads, sizeof threads, text);
    values->given[id] = true;
    return id < COMPUTE_OPTION_IDS ? option_parse(context, &values->compute, option_row(id), text)
                                   : option_parse(context, values, option_row(id), text);
}
