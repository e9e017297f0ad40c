#include "task/task.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include "base/word.h"
#include "bbp/bbp.h"
#include "estimate/estimate.h"

enum { CHECKSUM_DIGITS = 16, JOB_BYTES = 80 };

static const char *const kind_names[] = {[TASK_TO_DO] = "task", [TASK_DONE] = "sum"};

milu_status task_prepare(struct context *context, struct sum_job *job, unsigned spare_bits) {
    while (job->precision < 4 * job->digits + spare_bits + bbp_error_bits(job))
        TRY(bbp_widen(context, job));
    return MILU_OK;
}

uint64_t task_first_unit(const struct task_job *job, uint64_t index) {
    return (uint64_t)((uint128)job->sum.units * index / job->tasks);
}

static void format_job(char word[JOB_BYTES], const struct sum_job *job) {
    if (job->formula == SUM_BELLARD)
        snprintf(word, JOB_BYTES, "at:%" PRIu64 ":%u:%u", job->bit / 4 + 1, job->digits,
                 job->precision);
    else
        snprintf(word, JOB_BYTES, "%s:%" PRIu64 ":%" PRIu64, sum_formula_name(job->formula),
                 job->terms, job->seed);
}

struct task_text task_job_name(const struct task_job *job) {
    struct task_text name;
    char word[JOB_BYTES];
    format_job(word, &job->sum);
    snprintf(name.text, sizeof name.text, "%s in %" PRIu64 " task%s", word, job->tasks,
             job->tasks == 1 ? "" : "s");
    return name;
}

static unsigned sum_digits(const struct sum_job *job) {
    return (job->precision + 3) / 4;
}

/* Of the bytes up to and including the space before it. */
static void format_checksum(char *digits, const char *line, size_t length) {
    snprintf(digits, CHECKSUM_DIGITS + 1, "%016" PRIx64, (uint64_t)XXH64(line, length, 0));
}

struct task_text task_format(const struct task *task) {
    const struct task_job *job = &task->job;
    struct task_text line;
    char word[JOB_BYTES];
    format_job(word, &job->sum);
    size_t length = (size_t)snprintf(
        line.text, sizeof line.text, "milu1 %s %s %" PRIu64 "/%" PRIu64 " %" PRIu64 " %" PRIu64 " ",
        kind_names[task->kind], word, task->index, job->tasks, task_first_unit(job, task->index),
        task_first_unit(job, task->index + 1));
    if (task->kind == TASK_DONE) {
        accumulator_hex(line.text + length, &task->sum, sum_digits(&job->sum));
        length += sum_digits(&job->sum);
        line.text[length++] = ' ';
    }
    format_checksum(line.text + length, line.text, length);
    return line;
}

static bool skip(const char **at, const char *word) {
    size_t length = strlen(word);
    bool found = strncmp(*at, word, length) == 0;
    *at += found ? length : 0;
    return found;
}

/* Passes over one separator first. */
static uint64_t next_number(const char **at) {
    char *end;
    uint64_t number = strtoull(*at + (**at != '\0'), &end, 10);
    *at = end;
    return number;
}

static bool parse_job(struct context *context, struct sum_job *job, const char **at) {
    if (skip(at, "at")) {
        uint64_t position = next_number(at), count = next_number(at), precision = next_number(at);
        return bbp_plan(context, job, position, (unsigned)count) == MILU_OK &&
               bbp_widen_to(context, job, precision) == MILU_OK;
    }
    for (enum sum_formula formula = SUM_LEIBNIZ; formula <= SUM_HALTON; formula++) {
        if (skip(at, sum_formula_name(formula))) {
            uint64_t terms = next_number(at), seed = next_number(at);
            return estimate_plan(context, job, formula, terms, seed) == MILU_OK;
        }
    }
    return false;
}

static void parse_sum(struct accumulator *sum, const char *hex, unsigned count) {
    for (unsigned i = 0; i < count && hex[i]; i++) {
        uint64_t digit = (uint64_t)(hex[i] <= '9' ? hex[i] - '0' : hex[i] - 'a' + 10) & 15;
        unsigned bit = ACCUMULATOR_BITS - 4 * (i + 1);
        sum->word[bit / 64] |= digit << bit % 64;
    }
}

static bool parse_fields(struct context *context, struct task *task, const char *at) {
    if (!skip(&at, " ") || !parse_job(context, &task->job.sum, &at))
        return false;
    task->index = next_number(&at);
    task->job.tasks = next_number(&at);
    next_number(&at);
    next_number(&at);
    if (task->kind == TASK_DONE && skip(&at, " "))
        parse_sum(&task->sum, at, sum_digits(&task->job.sum));
    return task->index < task->job.tasks && task->job.tasks <= TASKS_MAX;
}

milu_status task_parse(struct context *context, struct task *task, enum task_kind kind,
                       const char *line) {
    const char *at = line, *name = kind_names[kind];
    if (!skip(&at, "milu") || *at < '1' || *at > '9')
        return context_fail(context, MILU_INVALID, "this is not a %s line", name);
    size_t length = sub_saturating(strlen(line), CHECKSUM_DIGITS);
    char checksum[CHECKSUM_DIGITS + 1];
    format_checksum(checksum, line, length);
    if (strcmp(checksum, line + length) != 0)
        return context_fail(context, MILU_INVALID, "the line is damaged or cut short");
    if (!skip(&at, "1 "))
        return context_fail(context, MILU_INVALID, "the line is from a newer milu");
    if (skip(&at, kind_names[!kind]))
        return context_fail(context, MILU_INVALID, "this is a %s line, which is for milu %s",
                            kind_names[!kind], kind == TASK_DONE ? "work" : "merge");
    *task = (struct task){.kind = kind};
    if (!skip(&at, name) || !parse_fields(context, task, at) ||
        strcmp(task_format(task).text, line) != 0)
        return context_fail(context, MILU_INVALID, "the line describes no task that milu can do");
    return MILU_OK;
}
