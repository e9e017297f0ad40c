/* Counts as people write them: 1000000, 1,000,000, 1_000_000, 1e6, 2.5b, 10^6, 64Ki.
 * Parsing is exact. A failure is MILU_INVALID, with a message that quotes the text. */
#ifndef MILU_BASE_COUNT_H
#define MILU_BASE_COUNT_H

#include "base/context.h"

enum { COUNT_LIST_MAX = 64 };

struct count_list {
    int length;
    uint64_t entries[COUNT_LIST_MAX];
};

struct count_text {
    char text[32];
};

milu_status count_parse(struct context *context, uint64_t *count, const char *text);

/* A final B means bytes, not billions: 4096B, 6GB, 512MiB. */
milu_status count_parse_bytes(struct context *context, uint64_t *bytes, const char *text);

/* Commas always separate, so "1,000" is refused rather than read as 1 and 0. */
milu_status count_parse_list(struct context *context, struct count_list *list, const char *text);

/* 90, 90s, 0.5s, 10m, 2h or 1d, or a sum such as 1h30m, to the millisecond. */
milu_status count_parse_duration(struct context *context, double *seconds, const char *text);

struct count_text count_grouped(uint64_t count);  /* "100,000,000" */
struct count_text count_short(uint64_t count);    /* "100m" or "2.5b" if exact, else grouped */
struct count_text count_bytes(uint64_t bytes);    /* "22.1 GiB" */
struct count_text count_duration(double seconds); /* "12 ms", "3.21 s", "2 h 05 min" */

/* The ending of a noun that follows the count: "" or "s". */
static inline const char *count_plural(uint64_t count) {
    return count == 1 ? "" : "s";
}

#endif
