#include "constants/constants.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const struct constant_row constant_table[] = {
    {"pi", "A circle's circumference over its diameter", "pi", &constant_pi, &constant_pi_second,
     NULL},
    {"e", "The base of the natural logarithm", "e", &constant_e, &constant_e_second, NULL},
    {"phi", "The golden ratio", "phi", &constant_phi, NULL, NULL},
    {"sqrtK", "The square root of K", "sqrt2", NULL, NULL, constant_sqrt},
    {"logK", "The natural logarithm of K", "log2", NULL, NULL, constant_log},
    {"zeta3", "Apery's constant", "zeta3", &constant_zeta3, &constant_zeta3_second, NULL},
    {"catalan", "Catalan's constant", "catalan", &constant_catalan, &constant_catalan_second, NULL},
    {"lemniscate", "The length of Bernoulli's lemniscate", "lemniscate", &constant_lemniscate,
     &constant_lemniscate_second, NULL},
    {"gamma", "The Euler-Mascheroni constant", "gamma", &constant_gamma, NULL, NULL},
};

const unsigned constant_table_rows = sizeof constant_table / sizeof *constant_table;

static const char *k_in(const char *name, const struct constant_row *family) {
    return name + strlen(family->name) - 1;
}

/* A family also takes its bare stem, and its own name, so that the refusal can explain K. */
static const struct constant_row *row_of(const char *word) {
    for (const struct constant_row *row = constant_table;
         row < constant_table + constant_table_rows; row++)
        if (strcmp(word, row->name) == 0 ||
            (row->member && strncmp(word, row->name, strlen(row->name) - 1) == 0 &&
             !isalpha((unsigned char)*k_in(word, row))))
            return row;
    return NULL;
}

bool constant_is_meant(const char *word) {
    return row_of(word) != NULL;
}

static milu_status refuse_name(struct context *context, const char *name) {
    char names[CONTEXT_MESSAGE_BYTES / 2] = "";
    for (unsigned i = 0; i < constant_table_rows; i++) {
        size_t length = strlen(names);
        snprintf(names + length, sizeof names - length, "%s%s",
                 i == 0                         ? ""
                 : i == constant_table_rows - 1 ? " or "
                                                : ", ",
                 constant_table[i].name);
    }
    return context_fail(context, MILU_INVALID, "'%.100s' is not a constant that milu has; use %s",
                        name, names);
}

static milu_status find_member(struct context *context, struct constant *constant,
                               const struct constant_row *family, const char *name, bool second) {
    const char *digits = k_in(name, family);
    uint64_t k = strtoull(digits, NULL, 10);
    if (digits[strspn(digits, "0123456789")] || *digits == '0' || k < CONSTANT_K_MIN ||
        k > CONSTANT_K_MAX)
        return context_fail(context, MILU_INVALID,
                            "'%.100s' is not a constant that milu has; the K of %s runs from 2 to "
                            "10^9 and is written in plain digits, as in %s",
                            name, family->name, family->example);
    *constant = family->member(k, second);
    snprintf(constant->name, sizeof constant->name, "%s", name);
    return MILU_OK;
}

milu_status constant_find(struct context *context, struct constant *constant, const char *name,
                          bool second) {
    const struct constant_row *row = row_of(name);
    if (!row)
        return refuse_name(context, name);
    if (row->member)
        TRY(find_member(context, constant, row, name, second));
    else
        *constant = *(second && row->second ? row->second : row->first);
    if (second && !constant->is_second)
        return context_fail(context, MILU_INVALID,
                            "%s has no second formula; 'milu constants' lists those that do", name);
    return MILU_OK;
}
