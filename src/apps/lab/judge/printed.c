#include "apps/lab/judge/printed.h"

#include <ctype.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char digits[] = "0123456789";

/* A hyphen after a word, or a rule of them, is no sign. */
static bool has_minus_sign(const char *output, const char *start) {
    if (start == output || start[-1] != '-')
        return false;
    return start - 1 == output || (!isalnum((unsigned char)start[-2]) && start[-2] != '-');
}

/* Reads the number that starts at *next, and moves *next past it. */
static struct printed_number read_number(const char **next) {
    const char *start = *next, *point = start + strspn(start, digits), *end = point;
    int points = 0;
    for (; *end == '.' && isdigit((unsigned char)end[1]); points++)
        end += 1 + strspn(end + 1, digits);
    *next = end;
    if (points != 1)
        return (struct printed_number){.value = NAN};
    long long exponent = 0;
    if (*end && strchr("eEdD", *end) &&
        isdigit((unsigned char)end[1 + (end[1] == '+' || end[1] == '-')])) {
        char *after;
        exponent = strtoll(end + 1, &after, 10);
        *next = after;
    }
    char text[96];
    snprintf(text, sizeof text, "%.*se%lld", (int)fmin((double)(end - start), 60), start, exponent);
    double decimals = (double)(end - point - 1) - (double)exponent;
    return (struct printed_number){strtod(text, NULL), (uint64_t)fmin(fmax(decimals, 0), 100)};
}

struct printed printed_find(const char *output) {
    struct printed printed;
    int count = 0;
    for (const char *start = strpbrk(output, digits); start && count < PRINTED_MAX;) {
        if (start > output && start[-1] == '.' && (start - 1 == output || start[-2] == ' '))
            start--; /* Fortran may leave out the 0 of 0.314E+01 */
        const char *next = start;
        struct printed_number number = read_number(&next);
        if (number.value >= 2 && number.value <= 4 && !has_minus_sign(output, start))
            printed.numbers[count++] = number;
        start = strpbrk(next, digits);
    }
    while (count < PRINTED_MAX)
        printed.numbers[count++] = (struct printed_number){.value = NAN};
    return printed;
}

static bool is_pi(struct printed_number number) {
    return number.decimals >= 4 &&
           fabs(number.value - acos(-1)) <= fmax(pow(10, -(double)number.decimals), 1e-15);
}

bool printed_has_pi_after_value(const struct printed *printed) {
    for (int i = 1; i < PRINTED_MAX; i++)
        if (is_pi(printed->numbers[i]) && !is_pi(printed->numbers[0]))
            return true;
    return false;
}

void printed_drop_last_pi(struct printed *printed) {
    for (int i = PRINTED_MAX - 1; i >= 0; i--) {
        if (is_pi(printed->numbers[i])) {
            printed->numbers[i].value = NAN;
            return;
        }
    }
}
