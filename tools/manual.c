#include "manual.h"

#include <stdio.h>
#include <string.h>

#include "apps/cli/commands.h"
#include "constants/constants.h"

/* Prints text so that roff takes none of it for a request, and then `after` as it is. */
static void roff(const char *text, const char *after) {
    fputs("\\&", stdout);
    for (; *text; text++) {
        static const char special[] = "-\\'^~\n";
        static const char *const escapes[] = {"\\-", "\\e", "\\(aq", "\\(ha", "\\(ti", "\n\\&"};
        const char *found = strchr(special, *text);
        if (found)
            fputs(escapes[found - special], stdout);
        else
            putchar(*text);
    }
    fputs(after, stdout);
}

static void man_options(const int *ids) {
    for (; *ids; ids++) {
        const struct option *option = option_row(*ids);
        fputs(".TP\n\\fB", stdout);
        if (option->letter)
            printf("\\-%c, ", option->letter);
        roff(option->name, "\\fI ");
        roff(option->value ? option->value : "", "\\fR\n");
        roff(option->help, ".\n");
    }
}

static void man_command(const struct command *command) {
    printf(".SS milu %s %s\n", command->name, command->operands);
    roff(command->summary, ".\n.PP\n.nf\n");
    roff(command->description, "\n.fi\n");
    man_options(command->options);
    for (const struct example *example = command->examples; example->line; example++) {
        fputs(".TP\n$ \\fB", stdout);
        roff(example->line, "\\fR\n");
        roff(example->purpose, "\n");
    }
}

static void man_constants(void) {
    puts(".SH CONSTANTS");
    for (unsigned row = 0; row < constant_table_rows; row++) {
        printf(".TP\n.B %s\n", constant_table[row].name);
        roff(constant_table[row].meaning, "\n");
    }
}

static void man_page(void) {
    puts(".TH MILU 1 \"\" \"milu " MILU_VERSION "\"\n"
         ".ad l\n"
         ".SH NAME\n"
         "milu \\- checked digits of pi and other constants\n"
         ".SH SYNOPSIS\n"
         "\\fBmilu\\fR \\fICOMMAND\\fR [\\fIOPTION\\fR]...\n"
         ".br\n"
         "\\fBmilu\\fR [\\fINAME\\fR] \\fIN\\fR\n"
         ".SH DESCRIPTION\n"
         "Computes digits of pi and other constants on a CPU or GPU, and checks them.\n"
         "\\fBmilu\\fR \\fIN\\fR is short for \\fBmilu digits\\fR \\fIN\\fR,\n"
         "and a \\fINAME\\fR before it for \\fB\\-\\-constant\\fR \\fINAME\\fR.\n"
         "Position 1 is the first digit after the point. Digits are truncated, never rounded.\n"
         ".PP\n"
         "Counts may be written as 1000000, 1,000,000, 1e6, 10\\(ha6, 2.5m or 64Ki,\n"
         "sizes as 4096B, 6GB or 512MiB, and durations as 90s, 10m or 2h.\n"
         "Results go to standard output; progress and the summary go to standard error.");
    man_constants();
    puts(".SH OPTIONS OF EVERY COMMAND");
    man_options(options_common);
    puts(".SH COMMANDS");
    for (const struct command *const *command = main_program.commands; *command; command++)
        man_command(*command);
    puts(".SH ENVIRONMENT\n"
         ".TP\n.B OMP_NUM_THREADS\nThe default for \\fB\\-\\-threads\\fR.\n"
         ".TP\n.B OMP_THREAD_LIMIT\nThe most that this default can be.\n"
         ".TP\n.B CUDA_VISIBLE_DEVICES\nThe cards that may be used.\n"
         ".SH EXIT STATUS\n"
         ".TP\n.B 0\nSuccess.\n"
         ".TP\n.B 1\nA wrong result, a mismatch or no match.\n"
         ".TP\n.B 2\nUsage, or a file whose content cannot be understood.\n"
         ".TP\n.B 3\nTrouble with memory, disk, input and output, or a device.\n"
         ".TP\n.B 128 + signal\nInterrupted. 141 means that the reader closed the pipe.\n"
         ".SH SEE ALSO\n"
         "The full manual is in \\fIshare/doc/milu\\fR, under the prefix that milu was installed "
         "to.");
}

int main(int argc, char **argv) {
    const char *form = argc == 2 ? argv[1] : "";
    if (strcmp(form, "man") == 0) {
        man_page();
    } else if (strcmp(form, "bash") == 0) {
        manual_bash(main_program.commands);
    } else if (strcmp(form, "zsh") == 0) {
        manual_zsh(main_program.commands);
    } else {
        fputs("usage: milu_manual man|bash|zsh\n", stderr);
        return 2;
    }
    return fclose(stdout) == 0 ? 0 : 3;
}
