#include "constants/constants.h"

#include <stdio.h>
#include <string.h>

#include "apps/cli/commands.h"
#include "apps/cli/session.h"
#include "digitfile/integer_part.h"
#include "digitfile/opening.h"

enum { SHOWN_DIGITS = 30, NAME_COLUMN = 12 };

static void record_formula(struct record *entry, const struct constant *constant) {
    struct record formula = record_new();
    record_set_text(&formula, "choice", constant->is_second ? "second" : "first");
    record_set_text(&formula, "formula", constant->formula);
    record_set_text(&formula, "source", constant->source);
    record_append_entry(entry, "formulas", formula);
}

static milu_status record_row(struct session *session, const struct constant_row *row) {
    struct constant constant;
    char digits[SHOWN_DIGITS + 1];
    TRY(constant_find(session->context, &constant, row->example, false));
    TRY(opening_compute(session->context, digits, &constant, SHOWN_DIGITS, 10));
    struct record entry = record_new();
    record_set_text(&entry, "name", row->name);
    record_set_text(&entry, "meaning", row->meaning);
    record_set_text(&entry, "example", row->example);
    record_set(&entry, "digits",
               json_sprintf("%s%s", integer_text(constant.integer_part, 10).text, digits));
    record_set(&entry, "formulas", json_array());
    record_formula(&entry, &constant);
    if (constant_find(&(struct context){0}, &constant, row->example, true) == MILU_OK)
        record_formula(&entry, &constant);
    record_append_entry(&session->record, "constants", entry);
    return MILU_OK;
}

static milu_status run(struct session *session) {
    record_set(&session->record, "constants", json_array());
    for (unsigned row = 0; row < constant_table_rows; row++)
        TRY(record_row(session, &constant_table[row]));
    return MILU_OK;
}

static void print_entry(const struct record *entry) {
    const char *name = record_text(entry, "name"), *example = record_text(entry, "example");
    printf("%-*s%s...  %s", NAME_COLUMN, name, record_text(entry, "digits"),
           record_text(entry, "meaning"));
    if (strcmp(name, example) != 0)
        printf(" (here %s)", example);
    putchar('\n');
    for (size_t i = 0; i < record_length(entry, "formulas"); i++) {
        struct record formula = record_entry(entry, "formulas", i);
        printf("%*s%-8s%s\n", NAME_COLUMN, "", record_text(&formula, "choice"),
               record_text(&formula, "source"));
    }
}

static void print(const struct session *session) {
    for (size_t i = 0; i < record_length(&session->record, "constants"); i++) {
        struct record entry = record_entry(&session->record, "constants", i);
        print_entry(&entry);
    }
}

const struct command constants_command = {
    .name = "constants",
    .operands = "",
    .summary = "List the constants, with their first digits and their formulas",
    .description = "Lists what --constant and --formula can name. The digits are computed on the\n"
                   "spot. In a name, K stands for a whole number from 2 to 10^9: sqrt5, log10.",
    .examples = {{"milu constants", "what can be computed"}},
    .run = run,
    .print = print,
};
