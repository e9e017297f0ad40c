#include "apps/cli/suggest.h"

#include <ctype.h>
#include <string.h>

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

milu_status suggest_option(struct context *context, const struct program *program,
                           const struct command *command, const char *word) {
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
