/* The command line that a sweep repeats. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "apps/cli/commands.h"
#include "apps/cli/commands/at.h"
#include "apps/cli/commands/digits.h"
#include "apps/cli/commands/estimate.h"
#include "apps/cli/kernel_request.h"
#include "apps/cli/sweep/study.h"
#include "constants/constants.h"

static milu_status check_estimate(struct session *session) {
    return estimate_request(session, &(struct sum_job){0});
}

static milu_status check_kernel(struct session *session) {
    return kernel_request(session, &(int){0}, &(struct kernel_request){0});
}

static milu_status check_at(struct session *session) {
    return at_request(session, &(struct at_request){0});
}

static milu_status check_digits(struct session *session) {
    return digits_command_request(session, &(struct digits_request){0});
}

static const struct workload_kind kinds[] = {
    {check_estimate, "--terms", "terms", "sum"},
    {check_kernel, "--size", "size", NULL},
    {check_at, NULL, "position", "hex"},
    {check_digits, NULL, "digits", "hash61"},
};

milu_status study_parse(struct session *parsed, struct context *context, const char *const *words,
                        int count) {
    static const struct command *const commands[] = {&estimate_command, &kernel_command,
                                                     &at_command, &digits_command, NULL};
    static const struct program program = {
        .name = "milu", .commands = commands, .shorthand = &digits_command};
    return session_init(parsed, context, &program, count, words);
}

static void add_option(struct study *study, int *count, const char *name, uint64_t value) {
    if (value && name)
        study->words[(*count)++] = name;
    if (value)
        study->words[(*count)++] = study_text(study, "%" PRIu64, value);
}

int study_point_words(struct study *study, const struct point *point) {
    int count = study->word_count;
    add_option(study, &count, study->kind->size_option, point->size);
    study->words[count++] = "--device";
    study->words[count++] = point->device;
    add_option(study, &count, "--threads", point->threads);
    add_option(study, &count, "--grid", point->grid);
    add_option(study, &count, "--block", point->block);
    study->words[count] = NULL;
    return count;
}

/* Copies the words to study->words without those that give the size, and sets study->sizes. */
static milu_status take_size(struct study *study, const char *const *words, int count,
                             const char *first_operand, uint64_t terms) {
    const char *option = study->kind->size_option;
    const char *operand = option ? NULL : first_operand;
    for (int i = 0; i < count; i++) {
        if (option && strncmp(words[i], option, strlen(option)) == 0)
            i += !strchr(words[i], '=');
        else if (words[i] != operand)
            study->words[study->word_count++] = words[i];
    }
    study->sizes = study->options->size_list;
    if (study->sizes.length)
        return MILU_OK;
    study->sizes = (struct count_list){1, {terms}};
    return operand ? option_parse_count(study->context, study->sizes.entries, operand,
                                        study->kind->size_key, 1, UINT64_MAX)
                   : MILU_OK;
}

static milu_status read_words(struct study *study, const char *const *words, int count) {
    struct session parsed;
    milu_status status = study_parse(&parsed, study->context, words, count);
    if (status != MILU_OK && !study->kind->size_option && study->options->size_list.length &&
        parsed.arguments.operand_count == 0)
        status = MILU_OK; /* --size replaces the operand; check_size finds any other error */
    const char *first = parsed.arguments.operands ? parsed.arguments.operands[0] : NULL;
    if (status == MILU_OK && (parsed.arguments.options.plan || parsed.arguments.options.help ||
                              (first && strcmp(first, "polygon") == 0)))
        status = context_fail(study->context, MILU_INVALID,
                              "that workload has no parallel work to time; try 'milu sweep "
                              "estimate midpoint'");
    if (status == MILU_OK)
        status = take_size(study, words, count, first, parsed.arguments.options.terms);
    session_clear(&parsed);
    return status;
}

/* A size of 0 becomes the workload's default. */
static milu_status check_size(struct study *study, uint64_t *size) {
    struct point point = {.device = "cpu", .size = *size};
    struct session parsed;
    milu_status status =
        study_parse(&parsed, study->context, study->words, study_point_words(study, &point));
    parsed.arguments.options.json = true;
    if (status == MILU_OK)
        status = study->kind->check(&parsed);
    *size = record_count(&parsed.record, study->kind->size_key);
    session_clear(&parsed);
    return status;
}

milu_status study_read_workload(struct study *study, const char *const *words, int count) {
    int kind;
    TRY(option_parse_choice(study->context, &kind, constant_named(words[0]) ? "digits" : words[0],
                            "workload", "estimate|kernel|at|digits"));
    study->kind = &kinds[kind];
    free(study->words);
    study->word_count = 0;
    study->words = calloc((size_t)count + POINT_WORDS + 1, sizeof *study->words);
    if (!study->words)
        return context_fail(study->context, MILU_NO_MEMORY, "no memory for the workload");
    TRY(read_words(study, words, count));
    study->sweep.workload = study_quote(study, study->words, study->word_count);
    for (int i = 0; i < study->sizes.length; i++)
        TRY(check_size(study, &study->sizes.entries[i]));
    return MILU_OK;
}
