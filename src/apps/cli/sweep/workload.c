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

/* Removes an option and its value from study->words, however often it is given. */
static void drop_option(struct study *study, const char *name) {
    int kept = 0;
    for (int i = 0; i < study->word_count; i++) {
        const char *word = study->words[i];
        if (strcspn(word, "=") == strlen(name) && strncmp(word, name, strlen(name)) == 0)
            i += !strchr(word, '=');
        else
            study->words[kept++] = word;
    }
    study->word_count = kept;
}

static void add_words(struct study *study, const char *name, const char *value) {
    study->words[study->word_count++] = name;
    study->words[study->word_count++] = value;
}

/* Removes the words that give the size from study->words, and sets study->sizes. */
static milu_status take_size(struct study *study, const char *first_operand, uint64_t terms) {
    const char *option = study->kind->size_option;
    const char *operand = option ? NULL : first_operand;
    if (option)
        drop_option(study, option);
    int kept = 0;
    for (int i = 0; i < study->word_count; i++)
        if (study->words[i] != operand)
            study->words[kept++] = study->words[i];
    study->word_count = kept;
    study->sizes = study->options->size_list;
    if (study->sizes.length)
        return MILU_OK;
    study->sizes = (struct count_list){1, {terms}};
    return operand ? option_parse_count(study->context, study->sizes.entries, operand,
                                        study->kind->size_key, 1, UINT64_MAX)
                   : MILU_OK;
}

/* A report joins the sweeps whose workloads are the same text, so a constant and its formula are
 * spelt in one way only: "e" and "digits --constant=e" both become "digits --constant e". */
static void spell_constant(struct study *study, const struct constant *constant) {
    study->constant = *constant;
    study->words[0] = digits_command.name;
    drop_option(study, "--constant");
    drop_option(study, "--formula");
    if (!constant_is_pi(constant))
        add_words(study, "--constant", study->constant.name);
    if (constant->is_second)
        add_words(study, "--formula", "second");
}

static milu_status read_words(struct study *study) {
    struct session parsed;
    milu_status status = study_parse(&parsed, study->context, study->words, study->word_count);
    if (status != MILU_OK && !study->kind->size_option && study->options->size_list.length &&
        parsed.arguments.operand_count == 0) { /* --size replaces the operand */
        session_clear(&parsed);
        memmove(study->words + 2, study->words + 1,
                (size_t)(study->word_count++ - 1) * sizeof *study->words);
        study->words[1] = "1";
        status = study_parse(&parsed, study->context, study->words, study->word_count);
    }
    const char *first = parsed.arguments.operands ? parsed.arguments.operands[0] : NULL;
    if (status == MILU_OK && (parsed.arguments.options.plan || parsed.arguments.options.help ||
                              (first && strcmp(first, "polygon") == 0)))
        status = context_fail(study->context, MILU_INVALID,
                              "that workload has no parallel work to time; try 'milu sweep "
                              "estimate midpoint'");
    if (status == MILU_OK)
        status = take_size(study, first, parsed.arguments.options.terms);
    if (status == MILU_OK && parsed.arguments.command == &digits_command)
        spell_constant(study, &parsed.arguments.constant);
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

/* The sweep's own --constant and --formula are those of its workload. */
static milu_status pass_on_constant(struct study *study) {
    const struct option_values *options = study->options;
    if (options->given[OPTION_CONSTANT])
        add_words(study, "--constant", options->compute.constant);
    if (options->given[OPTION_FORMULA])
        add_words(study, "--formula", options->compute.second_formula ? "second" : "first");
    if (study->kind->check != check_digits &&
        (options->given[OPTION_CONSTANT] || options->given[OPTION_FORMULA]))
        return context_fail(study->context, MILU_INVALID,
                            "%s takes no --constant or --formula; they are for a workload of "
                            "digits, as in 'milu sweep digits 10m --constant e'",
                            study->words[0]);
    return MILU_OK;
}

milu_status study_read_workload(struct study *study, const char *const *words, int count) {
    enum { ADDED_WORDS = 5 }; /* an operand, and --constant and --formula with their values */
    int kind;
    TRY(option_parse_choice(study->context, &kind,
                            constant_is_meant(words[0]) ? "digits" : words[0], "workload",
                            "estimate|kernel|at|digits"));
    study->kind = &kinds[kind];
    free(study->words);
    study->words = calloc((size_t)count + ADDED_WORDS + POINT_WORDS + 1, sizeof *study->words);
    if (!study->words)
        return context_fail(study->context, MILU_NO_MEMORY, "no memory for the workload");
    memcpy(study->words, words, (size_t)count * sizeof *words);
    study->word_count = count;
    TRY(pass_on_constant(study));
    TRY(read_words(study));
    study->sweep.workload = study_quote(study, study->words, study->word_count);
    for (int i = 0; i < study->sizes.length; i++)
        TRY(check_size(study, &study->sizes.entries[i]));
    return MILU_OK;
}
