#include "apps/cli/arguments.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "api/request.h"
#include "apps/cli/suggest.h"
#include "base/os/path.h"
#include "constants/constants.h"

struct parser {
    struct context *context;
    struct arguments *arguments;
    const struct program *program;
    const char *const *words;
    int count;
};

/* "-" and "-5" are operands. */
static bool is_option(const char *word) {
    return word[0] == '-' && (word[1] == '-' || isalpha((unsigned char)word[1]));
}

static bool starts_like_number(const char *word) {
    return isdigit((unsigned char)word[strspn(word, "+-.")]);
}

/* The value in "--name=value" or "-xvalue", or NULL. */
static const char *attached_value(const char *word) {
    if (word[1] != '-')
        return word[2] ? word + 2 : NULL;
    const char *equals = strchr(word, '=');
    return equals ? equals + 1 : NULL;
}

static bool spells(const char *word, int id) {
    const struct option *option = option_row(id);
    if (word[1] != '-')
        return word[1] == option->letter && (!word[2] || option->kind != VALUE_NONE);
    size_t length = strcspn(word, "=");
    return strlen(option->name) == length && strncmp(word, option->name, length) == 0;
}

static int find_in_list(const char *word, const int *ids) {
    while (*ids && !spells(word, *ids))
        ids++;
    return *ids;
}

static int find_in_table(const char *word) {
    for (int id = OPTION_END + 1; id < OPTION_IDS; id++)
        if (spells(word, id))
            return id;
    return OPTION_END;
}

/* Reads --json, --quiet, --help and --version first, since they also apply to a usage error. */
static milu_status read_common_flags(const struct parser *parser) {
    for (int i = 0; i < parser->count && strcmp(parser->words[i], "--") != 0; i++) {
        const char *word = parser->words[i];
        int id = is_option(word) ? find_in_list(word, options_common) : OPTION_END;
        if (id && option_row(id)->kind == VALUE_NONE && !attached_value(word))
            TRY(option_set(parser->context, &parser->arguments->options, id, NULL));
    }
    return MILU_OK;
}

/* The index of the first word from `start` that is neither an option nor its value. */
static int first_operand(const struct parser *parser, int start) {
    int i = start;
    for (; i < parser->count && is_option(parser->words[i]); i++) {
        int id = find_in_table(parser->words[i]);
        i += option_row(id)->kind != VALUE_NONE && !attached_value(parser->words[i]);
    }
    return i;
}

/* Sets *named_at to the index of the command's name, or -1 if it has none. */
static milu_status find_command(const struct parser *parser, int *named_at) {
    const struct program *program = parser->program;
    struct arguments *arguments = parser->arguments;
    int at = first_operand(parser, 0);
    if (at < parser->count && strcmp(parser->words[at], "help") == 0) {
        arguments->options.help = true;
        at = first_operand(parser, at + 1);
    }
    *named_at = -1;
    if (at < parser->count && strcmp(parser->words[at], "version") == 0) {
        arguments->options.version = true;
        return MILU_OK;
    }
    if (at >= parser->count)
        return MILU_OK;
    const char *word = parser->words[at];
    if (program->shorthand && starts_like_number(word)) {
        arguments->command = program->shorthand;
        return MILU_OK;
    }
    for (const struct command *const *command = program->commands; *command; command++) {
        if (strcmp(word, (*command)->name) == 0) {
            arguments->command = *command;
            *named_at = at;
            return MILU_OK;
        }
    }
    if (program->shorthand && constant_is_meant(word)) {
        arguments->command = program->shorthand;
        arguments->options.compute.constant = word;
        *named_at = at;
        return MILU_OK;
    }
    return suggest_command(parser->context, program, word);
}

/* Reads the option at *at, and moves *at to its value if that is the next word. */
static milu_status read_option(const struct parser *parser, int id, int *at) {
    const struct option *option = option_row(id);
    const char *value = attached_value(parser->words[*at]);
    if (option->kind == VALUE_NONE && value)
        return context_fail(parser->context, MILU_INVALID, "%s takes no value; leave out '=%.200s'",
                            option->name, value);
    if (option->kind != VALUE_NONE) {
        if (!value && *at + 1 < parser->count && !is_option(parser->words[*at + 1]))
            value = parser->words[++*at];
        if (!value || !*value)
            return context_fail(parser->context, MILU_INVALID, "%s needs a value; write %s %s",
                                option->name, option->name, option->value);
    }
    return option_set(parser->context, &parser->arguments->options, id, value);
}

static milu_status read_words(const struct parser *parser, int named_at) {
    struct arguments *arguments = parser->arguments;
    const struct command *command = arguments->command;
    bool options_ended = false;
    for (int i = 0; i < parser->count; i++) {
        const char *word = parser->words[i];
        if (i == named_at)
            continue;
        if (!options_ended && strcmp(word, "--") == 0) {
            options_ended = true;
            continue;
        }
        int id = OPTION_END;
        if (!options_ended && is_option(word)) {
            id = find_in_list(word, command->options);
            id = id ? id : find_in_list(word, options_common);
            bool for_workload =
                command->wraps_workload && (arguments->operand_count || find_in_table(word));
            if (!id && !for_workload)
                return suggest_option(parser->context, parser->program, command, word);
        }
        if (id)
            TRY(read_option(parser, id, &i));
        else
            arguments->operands[arguments->operand_count++] = word;
    }
    return MILU_OK;
}

struct file_names {
    json_t *list;
    bool incomplete;
};

static void add_name(void *self, const char *path) {
    struct file_names *names = self;
    names->incomplete |= json_array_append_new(names->list, json_string_nocheck(path)) != 0;
}

/* On Windows "*.ycd" arrives as it was typed. Only files are expanded, and never a title. */
static milu_status expand_files(struct context *context, struct arguments *arguments) {
    struct file_names names = {.list = arguments->file_names = json_array()};
    for (int i = 0; i < arguments->operand_count; i++)
        if (!path_expand(arguments->operands[i], add_name, &names))
            add_name(&names, arguments->operands[i]);
    size_t count = json_array_size(names.list);
    const char **operands = names.incomplete ? NULL : calloc(count + 1, sizeof *operands);
    if (!operands)
        return context_fail(context, MILU_NO_MEMORY, "no memory for the list of files");
    for (size_t i = 0; i < count; i++)
        operands[i] = json_string_value(json_array_get(names.list, i));
    free(arguments->operands);
    arguments->operands = operands;
    arguments->operand_count = (int)count;
    return MILU_OK;
}

static milu_status check_operands(const struct parser *parser) {
    const struct arguments *arguments = parser->arguments;
    const struct command *command = arguments->command;
    if (arguments->operand_count < command->least_operands)
        return context_fail(parser->context, MILU_INVALID, "%s needs %s; try '%s'", command->name,
                            command->operands, command->examples[0].line);
    if (arguments->operand_count > command->most_operands)
        return suggest_operand(parser->context, parser->program, command, &arguments->options,
                               arguments->operands[command->most_operands]);
    return MILU_OK;
}

milu_status arguments_init(struct context *context, struct arguments *arguments,
                           const struct program *program, int count, const char *const *words) {
    const struct parser parser = {context, arguments, program, words, count};
    *arguments = (struct arguments){.operands = calloc((size_t)count + 1, sizeof *words)};
    if (!arguments->operands)
        return context_fail(context, MILU_NO_MEMORY, "no memory for the command line");
    int named_at = -1;
    TRY(read_common_flags(&parser));
    TRY(find_command(&parser, &named_at));
    if (arguments->options.help || arguments->options.version)
        return MILU_OK;
    if (!arguments->command)
        return context_fail(context, MILU_INVALID, "no command was given; see '%s --help'",
                            program->name);
    const char *named = arguments->options.compute.constant;
    TRY(read_words(&parser, named_at));
    if (named && strcmp(named, arguments->options.compute.constant) != 0)
        return context_fail(context, MILU_INVALID,
                            "both %.200s and %.200s are asked for; drop --constant", named,
                            arguments->options.compute.constant);
    TRY(request_constant(context, &arguments->constant, &arguments->options.compute));
    if (arguments->command->operands && strstr(arguments->command->operands, "FILE"))
        TRY(expand_files(context, arguments));
    return check_operands(&parser);
}

void arguments_clear(struct arguments *arguments) {
    free(arguments->operands);
    json_decref(arguments->file_names);
}
