#include "apps/cli/suggest.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "base/os/path.h"
#include "base/word.h"
#include "constants/constants.h"

enum { WORD_MAX = 32 };

struct nearest {
    const char *name;
    uint64_t distance;
};

/* The Damerau-Levenshtein distance, in its restricted form: insertions, deletions, changes and
 * swaps of neighbours. Both lengths are below WORD_MAX. */
static uint64_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length) {
    uint64_t cost[WORD_MAX][WORD_MAX];
    for (size_t i = 0; i <= a_length; i++) {
        for (size_t j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            cost[i][j] =
                word_min(word_min(cost[i - 1][j], cost[i][j - 1]) + 1,
                         cost[i - 1][j - 1] + (tolower((unsigned char)a[i - 1]) != b[j - 1]));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                cost[i][j] = word_min(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    }
    return cost[a_length][b_length];
}

/* A name is near if the word begins it, or if at most a third of it is mistyped. */
static void consider(struct nearest *nearest, const char *word, const char *name) {
    const char *typed = word + strspn(word, "-");
    const char *known = name + strspn(name, "-");
    size_t typed_length = strcspn(typed, "=");
    size_t known_length = strlen(known);
    if (typed_length >= WORD_MAX || known_length >= WORD_MAX)
        return;
    uint64_t distance = edit_distance(typed, typed_length, known, known_length);
    bool begins = typed_length > 0 && strncmp(typed, known, typed_length) == 0;
    if ((begins || distance <= (known_length + 1) / 3) &&
        (!nearest->name || distance < nearest->distance))
        *nearest = (struct nearest){name, distance};
}

milu_status suggest_command(struct context *context, const struct program *program,
                            const char *word) {
    struct nearest nearest = {0};
    for (const struct command *const *command = program->commands; *command; command++)
        consider(&nearest, word, (*command)->name);
    for (unsigned row = 0; program->shorthand && row < constant_table_rows; row++)
        consider(&nearest, word, constant_table[row].example);
    if (nearest.name)
        return context_fail(context, MILU_INVALID, "'%.200s' is not a command; did you mean '%s'?",
                            word, nearest.name);
    return context_fail(context, MILU_INVALID, "'%.200s' is not a command; see '%s --help'", word,
                        program->name);
}

/* How well a word suits an option as its value. */
enum fit {
    FIT_NONE,
    FIT_POSSIBLE, /* a number that the option takes, or a file's name for a path */
    FIT_NAMED     /* one of the option's own words, or a file with the ending that its help shows */
};

static enum fit fit_as_path(const struct option *option, const char *word) {
    const char *ending = strrchr(word, '.'), *wanted = strrchr(option->value, '.');
    if (wanted)
        return ending && strcmp(ending, wanted) == 0 ? FIT_NAMED : FIT_NONE;
    bool is_folder = word[0] && !*path_name(word);
    if (strcmp(option->value, "DIR") == 0)
        return is_folder ? FIT_NAMED : FIT_NONE;
    return path_name(word) != word || (ending && isalpha((unsigned char)ending[1])) ? FIT_POSSIBLE
                                                                                    : FIT_NONE;
}

static bool takes(int id, const char *word) {
    return option_set(&(struct context){0}, &(struct option_values){0}, id, word) == MILU_OK;
}

static enum fit fit_as_value(int id, const char *word) {
    const struct option *option = option_row(id);
    if (id == OPTION_CONSTANT)
        return constant_is_meant(word) ? FIT_NAMED : FIT_NONE;
    if (option->kind == VALUE_PATH || option->kind == VALUE_FOLDERS)
        return fit_as_path(option, word);
    /* An option that takes any word at all says nothing about this one. */
    if (takes(id, "?") || !takes(id, word))
        return FIT_NONE;
    bool is_word = option->kind == VALUE_CHOICE || isalpha((unsigned char)word[0]);
    return is_word ? FIT_NAMED : FIT_POSSIBLE;
}

/* The option of which `word` was meant to be the value, or OPTION_END. That is the first that names
 * it. Otherwise it is the first that takes it, if that is the command's first and main option, or
 * if few others take it: a small count would suit nearly all. */
static int option_for_value(const struct command *command, const char *word, enum fit least) {
    enum { TAKERS_MAX = 2 };
    int first = OPTION_END, takers = 0;
    for (const int *id = command->options; *id; id++) {
        enum fit fit = fit_as_value(*id, word);
        if (fit == FIT_NAMED)
            return *id;
        if (fit >= least && takers++ == 0)
            first = *id;
    }
    return first == command->options[0] || takers <= TAKERS_MAX ? first : OPTION_END;
}

milu_status suggest_operand(struct context *context, const struct program *program,
                            const struct command *command, const struct option_values *options,
                            const char *word) {
    int id = option_for_value(command, word, FIT_POSSIBLE);
    if (!id || options->given[id])
        return context_fail(context, MILU_INVALID,
                            "'%.200s' is one argument too many; see '%s %s --help'", word,
                            program->name, command->name);
    const struct option *option = option_row(id);
    const char letter[] = {'-', option->letter, '\0'};
    return context_fail(context, MILU_INVALID,
                        "'%.200s' is one argument too many; did you mean '%s %.200s'?", word,
                        option->letter ? letter : option->name, word);
}

struct value_text {
    char text[WORD_MAX];
};

/* The value that an unknown option may stand for: avx2 for --avx2, and gpu:1 for --cuda=1. */
static struct value_text value_spelt_by(const char *word) {
    struct value_text value;
    const char *name = word + strspn(word, "-"), *equals = strchr(name, '=');
    int length = (int)strcspn(name, "=");
    bool is_cuda = length == strlen("cuda") && strncmp(name, "cuda", strlen("cuda")) == 0;
    snprintf(value.text, sizeof value.text, "%.*s%s%s", length, is_cuda ? "gpu" : name,
             equals ? ":" : "", equals ? equals + 1 : "");
    return value;
}

milu_status suggest_option(struct context *context, const struct program *program,
                           const struct command *command, const char *word) {
    struct value_text value = value_spelt_by(word);
    int meant = option_for_value(command, value.text, FIT_NAMED);
    if (meant)
        return context_fail(context, MILU_INVALID, "%s has no option '%.200s'; write '%s %s'",
                            command->name, word, option_row(meant)->name, value.text);
    struct nearest nearest = {0};
    for (const int *id = command->options; *id; id++)
        consider(&nearest, word, option_row(*id)->name);
    for (const int *id = options_common; *id; id++)
        consider(&nearest, word, option_row(*id)->name);
    if (nearest.name)
        return context_fail(context, MILU_INVALID, "%s has no option '%.200s'; did you mean '%s'?",
                            command->name, word, nearest.name);
    return context_fail(context, MILU_INVALID, "%s has no option '%.200s'; see '%s %s --help'",
                        command->name, word, program->name, command->name);
}
