#include <stdio.h>
#include <string.h>

#include "constants/constants.h"
#include "manual.h"

/* The constants with | between them, and an example in place of sqrtK and logK. */
static const char *constant_choices(void) {
    static char choices[1024];
    for (size_t row = 0, length = 0; row < constant_table_rows; row++, length = strlen(choices))
        snprintf(choices + length, sizeof choices - length, "%s%s", row ? "|" : "",
                 constant_table[row].example);
    return choices;
}

/* The words that an option's value may be, with | between them; NULL if it is not a word. */
static const char *choices_of(const struct option *option) {
    if (option == option_row(OPTION_CONSTANT))
        return constant_choices();
    if (option->kind == VALUE_DEVICE || option->kind == VALUE_DEVICE_LIST)
        return "auto|cpu|gpu|opencl";
    return option->kind == VALUE_CHOICE || option->kind == VALUE_WORD ? option->value : NULL;
}

static bool takes_path(const struct option *option) {
    return option->kind == VALUE_PATH || option->kind == VALUE_FOLDERS;
}

/* A shell's pattern for the first words that stand for the digits command. */
static void print_shorthand_pattern(void) {
    fputs("[0-9]*", stdout);
    for (unsigned row = 0; row < constant_table_rows; row++) {
        const char *name = constant_table[row].name;
        int stem = (int)strcspn(name, "K");
        printf(" | %.*s%s", stem, name, name[stem] ? "[0-9]*" : "");
    }
}

static void print_words(const char *choices) {
    for (; *choices; choices++)
        putchar(*choices == '|' ? ' ' : *choices);
}

static bool takes_files(const struct command *command) {
    return strstr(command->operands, "FILE") || strstr(command->operands, ".json");
}

/* The words that a description lists for the operand, on lines such as "  leibniz   ...". */
static void print_operands(const struct command *command) {
    static const char letters[] = "abcdefghijklmnopqrstuvwxyz";
    for (const char *line = command->description; (line = strstr(line, "\n  "));) {
        line += strlen("\n  ");
        int length = (int)strspn(line, letters);
        if (length > 0 && strncmp(line + length, "  ", 2) == 0)
            printf(" %.*s", length, line);
    }
}

static void bash_names(const int *ids) {
    for (; *ids; ids++)
        printf(" %s", option_row(*ids)->name);
}

static void bash_value(const struct option *option) {
    printf("        %s", option->name);
    if (option->letter)
        printf(" | -%c", option->letter);
    if (takes_path(option)) {
        puts(") files=yes ;;");
        return;
    }
    fputs(") words='", stdout);
    print_words(choices_of(option) ? choices_of(option) : "");
    puts("' ;;");
}

static void bash_command(const struct command *command) {
    printf("    %s)\n        options+='", command->name);
    bash_names(command->options);
    puts("'\n        case $previous in");
    for (const int *id = command->options; *id; id++)
        if (option_row(*id)->kind != VALUE_NONE)
            bash_value(option_row(*id));
    printf("        *) files=%s words='", takes_files(command) ? "yes" : "");
    print_operands(command);
    puts("' ;;\n        esac\n        ;;");
}

void manual_bash(const struct command *const *commands) {
    fputs("# shellcheck shell=bash\n"
          "_milu() {\n"
          "    local current=$2 previous=$3 command='' words='' files='' word\n"
          "    [[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD - 2]}\n"
          "    for word in \"${COMP_WORDS[@]:1:COMP_CWORD-1}\"; do\n"
          "        [[ -n $command || $word == -* ]] || command=$word\n"
          "    done\n"
          "    case $command in ",
          stdout);
    print_shorthand_pattern();
    fputs(") command=digits ;; esac\n    local options='", stdout);
    bash_names(options_common);
    fputs("'\n    case $command in\n    '') words='", stdout);
    print_words(constant_choices());
    for (const struct command *const *command = commands; *command; command++)
        printf(" %s", (*command)->name);
    puts("' ;;");
    for (const struct command *const *command = commands; *command; command++)
        bash_command(*command);
    puts("    esac\n"
         "    [[ $current != -* ]] || words=$options files=''\n"
         "    mapfile -t COMPREPLY < <(compgen ${files:+-f} -W \"$words\" -- \"$current\")\n"
         "    [[ -z $files ]] || compopt -o filenames 2>/dev/null\n"
         "    return 0\n"
         "}\n"
         "complete -F _milu milu milu-mpi");
}

/* For use between single quotes, in a specification for _arguments or _describe. */
static void zsh_text(const char *text) {
    for (; *text; text++) {
        if (*text == '\'')
            fputs("'\\'", stdout);
        if (strchr("[]:\\", *text))
            putchar('\\');
        putchar(*text);
    }
}

static void zsh_option(const struct option *option, const char *name) {
    bool repeats = option->kind == VALUE_DEVICE_LIST || option->kind == VALUE_TEXT_LIST ||
                   option->kind == VALUE_FOLDERS;
    printf(" \\\n            '%s%s%s[", repeats ? "*" : "", name,
           option->value && name[1] == '-' ? "=" : "");
    zsh_text(option->help);
    putchar(']');
    if (choices_of(option)) {
        fputs(":choice:(", stdout);
        print_words(choices_of(option));
        putchar(')');
    } else if (option->value) {
        putchar(':');
        zsh_text(option->value);
        fputs(takes_path(option) ? ":_files" : ": ", stdout);
    }
    putchar('\'');
}

static void zsh_options(const int *ids) {
    for (; *ids; ids++) {
        const struct option *option = option_row(*ids);
        zsh_option(option, option->name);
        if (option->letter)
            zsh_option(option, (const char[]){'-', option->letter, '\0'});
    }
}

void manual_zsh(const struct command *const *commands) {
    puts("#compdef milu milu-mpi\nlocal -a known=(");
    for (const struct command *const *command = commands; *command; command++) {
        printf("    '%s:", (*command)->name);
        zsh_text((*command)->summary);
        puts("'");
    }
    for (unsigned row = 0; row < constant_table_rows; row++) {
        printf("    '%s:", constant_table[row].example);
        zsh_text(constant_table[row].meaning);
        puts("'");
    }
    fputs(")\n"
          "if ((CURRENT == 2)); then\n    _describe command known\n    return\nfi\n"
          "shift words\n((CURRENT--))\n"
          "local chosen=${words[1]}\ncase $chosen in ",
          stdout);
    print_shorthand_pattern();
    puts(") chosen=digits ;; esac\ncase $chosen in");
    for (const struct command *const *command = commands; *command; command++) {
        printf("    %s)\n        _arguments", (*command)->name);
        zsh_options((*command)->options);
        zsh_options(options_common);
        printf(" \\\n            '*:operand:%s", takes_files(*command) ? "_files" : "(");
        if (!takes_files(*command)) {
            print_operands(*command);
            putchar(')');
        }
        puts("'\n        ;;");
    }
    puts("esac");
}
