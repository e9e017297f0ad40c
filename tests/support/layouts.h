/* Digits written out as people publish them, in layouts drawn at random. */
#ifndef MILU_TESTS_LAYOUTS_H
#define MILU_TESTS_LAYOUTS_H

#include "digitfile/reader.h"
#include "support/testing.h"

enum edit_kind { EDIT_NONE, EDIT_CHANGE, EDIT_DROP, EDIT_ADD, EDIT_STRAY };

/* Made in the finished text, so that lines and labels stay as they were. */
struct edit {
    enum edit_kind kind;
    uint64_t position;
    char byte; /* the new digit, or the stray */
    bool
        is_foreign; /* the file also has separators that no rule knows, or words among its digits */
};

struct written {
    struct place place; /* where the edit's position would be without the edit */
    bool has_footer;
};

/* Starts as pi does and goes on at random. For the caller to free. */
char *layouts_digits(uint64_t *seed, size_t count, unsigned base);

struct written layouts_write(const char *path, uint64_t *seed, const char *digits, unsigned base,
                             struct edit edit);

milu_status layouts_open(struct context *context, struct reader *reader, const char *path);

/* Reads the rest, and asserts that it is `expected`. */
void layouts_assert_reads(struct reader *reader, const char *expected);

#endif
