#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "apps/cli/commands.h"
#include "apps/cli/digit_input.h"
#include "base/os/file.h"
#include "base/os/libc.h"
#include "digitfile/digit.h"
#include "digitfile/search.h"

enum { JSON_POSITIONS_MAX = 1000000 };

struct pattern {
    char digits[SEARCH_PATTERN_MAX + 1];
    size_t length;
};

/* The order of the operands is blamed only if the last one names no file, and either it is a
 * number or the pattern names one. */
static milu_status fail_pattern(const struct session *session) {
    const struct arguments *arguments = &session->arguments;
    const char *text = arguments->operands[0];
    const char *last = arguments->operands[arguments->operand_count - 1];
    struct file_info file;
    bool swapped = file_info_at(&file, last) != 0 && strcmp(last, "-") != 0 &&
                   (file_info_at(&file, text) == 0 || !last[strspn(last, "0123456789")]);
    return context_fail(
        session->context, MILU_INVALID, "'%.200s' is not a pattern of digits; %s", text,
        swapped ? "put the pattern before the file" : "use only 0 to 9, and a to f for a hex file");
}

static milu_status parse_pattern(const struct session *session, struct pattern *pattern) {
    struct context *context = session->context;
    const char *text = session->arguments.operands[0];
    *pattern = (struct pattern){0};
    for (const char *at = text; *at; at++) {
        size_t skipped = strncmp(at, u8"\u2013", 3) == 0 ? 3 : strchr("-/.,:_ ()+", *at) != NULL;
        if (skipped) {
            at += skipped - 1;
            continue;
        }
        if (!is_digit(*at, 16))
            return fail_pattern(session);
        if (pattern->length == SEARCH_PATTERN_MAX)
            return context_fail(context, MILU_INVALID,
                                "the pattern is too long; the most is %d digits",
                                SEARCH_PATTERN_MAX);
        pattern->digits[pattern->length++] = (char)(*at | 0x20);
    }
    if (!pattern->length)
        return context_fail(context, MILU_INVALID, "the pattern '%.200s' has no digits", text);
    return MILU_OK;
}

static void print_in_context(const struct match *match, int length) {
    const char *no_colour = getenv("NO_COLOR");
    bool plain = no_colour && *no_colour;
    printf("%-12" PRIu64 " %*.*s%s%.*s%s%.*s\n", match->position, (int)SEARCH_CONTEXT,
           (int)match->before, match->digits - match->before, plain ? "[" : "[\033[1m", length,
           match->digits, plain ? "]" : "\033[0m]", (int)match->after, match->digits + length);
}

/* printf would take most of the time when matches are many. */
static void print_position(uint64_t position) {
    char line[24];
    char *start = line + sizeof line;
    for (*--start = '\n'; position; position /= 10)
        *--start = digit_of(position % 10);
    fwrite_unlocked(start, 1, (size_t)(line + sizeof line - start), stdout);
}

static milu_status record_match(struct session *session, uint64_t position) {
    json_t *positions = record_get(&session->record, "positions");
    if (json_array_size(positions) == JSON_POSITIONS_MAX) {
        json_array_clear(positions);
        return context_fail(session->context, MILU_INVALID,
                            "JSON holds at most %s positions; drop --json to get them all",
                            count_grouped(JSON_POSITIONS_MAX).text);
    }
    record_append(&session->record, "positions", json_integer((json_int_t)position));
    return MILU_OK;
}

static milu_status find(struct session *session, struct reader *reader, void *self) {
    const struct option_values *options = &session->arguments.options;
    const struct pattern *pattern = self;
    if (reader->base == 10 && strpbrk(pattern->digits, "abcdef"))
        return context_fail(session->context, MILU_INVALID,
                            "'%.200s' has hex digits and the file is decimal; search a hex file",
                            pattern->digits);
    if (pattern->length < strlen(session->arguments.operands[0]))
        input_note(session, "separators were dropped from the pattern");
    if (options->all && !options->json)
        progress_spare_stdout(&session->progress);
    bool on_terminal = file_is_terminal(FILE_STDOUT);
    struct search search = search_start(reader, pattern->digits, pattern->length);
    struct match match;
    uint64_t matches = 0;
    do {
        TRY(search_next(&search, &match));
        if (!match.position)
            break;
        matches++;
        if (options->json) {
            TRY(record_match(session, match.position));
        } else if (on_terminal) {
            progress_erase(&session->progress);
            print_in_context(&match, (int)pattern->length);
        } else {
            print_position(match.position);
        }
    } while (options->all && !ferror_unlocked(stdout));
    record_set_count(&session->record, "matches", matches);
    if (!match.position)
        record_set_count(&session->record, "digits", reader_reach(reader));
    if (matches)
        return MILU_OK;
    return context_fail(session->context, MILU_WRONG, "%.200s does not occur in these %s digits",
                        pattern->digits, count_grouped(reader_reach(reader)).text);
}

static milu_status run(struct session *session) {
    struct pattern pattern;
    TRY(parse_pattern(session, &pattern));
    record_set_text(&session->record, "pattern", pattern.digits);
    record_set(&session->record, "positions", json_array());
    return input_run(session, 1, INPUT_ONCE, find, &pattern);
}

static void summarize(const struct session *session) {
    const struct record *record = &session->record;
    uint64_t matches = record_count(record, "matches");
    if (session->arguments.options.all)
        fprintf(stderr, "%s match%s of %.60s in %s digits\n", count_grouped(matches).text,
                matches == 1 ? "" : "es", record_text(record, "pattern"),
                record_grouped(record, "digits").text);
    else
        fprintf(stderr, "the first match of %.60s; --all finds every one\n",
                record_text(record, "pattern"));
    input_summarize(session);
}

const struct command search_command = {
    .name = "search",
    .operands = "PATTERN FILE...",
    .least_operands = 2,
    .most_operands = OPERANDS_ANY,
    .summary = "Find a string of digits in a file",
    .description = "Prints the position at which PATTERN first starts, or with --all each one,\n"
                   "overlapping matches too. Leading zeros count. Separators, as in a date or a\n"
                   "phone number, are dropped. Exits 1 if there is no match. - is standard input.",
    .options = {OPTION_ALL, OPTION_CONSTANT, OPTION_FILE_BASE},
    .examples = {{"milu search 1990-03-14 pi.txt", "find a birthday"},
                 {"milu search 999999 *.ycd --all", "every run of six nines"},
                 {"milu 1m | milu search 00000 -", "with no file"}},
    .run = run,
    .summarize = summarize,
};
