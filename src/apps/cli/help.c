#include "apps/cli/help.h"

#include <stdio.h>
#include <string.h>

#include "constants/constants.h"

enum { OPTION_COLUMN = 26, EXAMPLE_COLUMN = 40 };

/* Ends a line that is `used` columns long with `text`, on the next line if there is no room. */
static void finish_row(int used, int column, const char *text) {
    if (used + 2 > column) {
        putchar('\n');
        used = 0;
    }
    printf("%*s%s\n", column - used, "", text);
}

static void print_constants(void) {
    for (unsigned row = 0; row < constant_table_rows; row++)
        printf("%s%s", row ? ", " : "", constant_table[row].name);
    putchar('\n');
}

static void print_options(const int *ids) {
    for (; *ids; ids++) {
        const struct option *option = option_row(*ids);
        int used = option->letter ? printf("  -%c, ", option->letter) : printf("      ");
        used += printf("%s", option->name);
        if (option->value)
            used += printf(" %s", option->value);
        finish_row(used, OPTION_COLUMN, option->help);
        if (*ids == OPTION_CONSTANT) {
            printf("%*s", OPTION_COLUMN, "");
            print_constants();
        }
    }
}

static void print_example(const struct example *example) {
    finish_row(printf("  %s", example->line), EXAMPLE_COLUMN, example->purpose);
}

static void print_shorthands(const char *program, const struct command *command) {
    const char *operands = command->operands;
    printf("       %s %s, short for %s %s %s\n", program, operands, program, command->name,
           operands);
    printf("       %s NAME %s, the same with --constant NAME\n\nConstants:\n  ", program, operands);
    print_constants();
}

void help_program(const struct program *program) {
    printf("%s: %s\n\nUsage: %s COMMAND [OPTION]...\n", program->name, program->summary,
           program->name);
    if (program->shorthand)
        print_shorthands(program->name, program->shorthand);
    puts("\nCommands:");
    for (const struct command *const *command = program->commands; *command; command++)
        finish_row(printf("  %s", (*command)->name), 14, (*command)->summary);
    puts("\nOptions of every command:");
    print_options(options_common);
    puts("\nExamples:");
    for (const struct command *const *command = program->commands; *command; command++)
        print_example(&(*command)->examples[0]);
    printf("\nCounts may be written as 1000000, 1,000,000, 1e6, 10^6, 2.5m or 64Ki.\n"
           "'%s COMMAND --help' shows a command's options and more examples.\n",
           program->name);
}

void help_command(const struct program *program, const struct command *command) {
    printf("Usage: %s %s ", program->name, command->name);
    if (strncmp(command->operands, "-- ", 3) == 0) /* no option can follow that */
        printf("[OPTION]... %s", command->operands);
    else
        printf("%s%s[OPTION]...", command->operands, *command->operands ? " " : "");
    printf("\n\n%s\n\nOptions:\n", command->description);
    print_options(command->options);
    print_options(options_common);
    puts("\nExamples:");
    for (const struct example *example = command->examples; example->line; example++)
        print_example(example);
}
