/* What must hold for a reader on any bytes. */
#ifndef MILU_TESTS_FUZZ_READER_H
#define MILU_TESTS_FUZZ_READER_H

#include <string.h>

#include "constants/constants.h"
#include "digitfile/layout.h"
#include "fuzz.h"

/* Reads from `position` to the end, into `digits` of `room` bytes. False if the file is refused. */
static inline bool fuzz_read(struct reader *reader, char *digits, size_t room, uint64_t position) {
    size_t count;
    milu_status status = reader_copy(reader, digits, &count, position, room - 1);
    REQUIRE(status == MILU_OK || (status == MILU_INVALID && *reader->context->message));
    if (status != MILU_OK)
        return false;
    digits[count] = '\0';
    REQUIRE(reader->ended && count > 0);
    REQUIRE(strspn(digits, reader->base == 16 ? "0123456789abcdef" : "0123456789") == count);

    char again[8];
    size_t copied;
    size_t middle = count / 2;
    REQUIRE(reader_copy(reader, again, &copied, position + middle, sizeof again) == MILU_OK);
    REQUIRE(copied > 0 && memcmp(again, digits + middle, copied) == 0);
    struct layout layout;
    layout_describe(&layout, reader);
    REQUIRE(*layout.text && layout.note_count <= LAYOUT_NOTES_MAX);
    return true;
}

/* The input's size picks the constant: mostly pi, or else one with an unusual start. */
static inline const struct constant_start *fuzz_expected(size_t size) {
    static const char *const names[] = {"pi",   "pi",          "pi",         "pi",
                                        "log2", "sqrt1000000", "sqrt1000001"};
    enum { NAMES = sizeof names / sizeof *names };
    static struct constant_start starts[NAMES];
    struct constant_start *start = &starts[size % NAMES];
    if (!*start->name) {
        struct context context = {0};
        struct constant constant;
        REQUIRE(constant_find(&context, &constant, names[size % NAMES], false) == MILU_OK);
        REQUIRE(constant_start_compute(&context, start, &constant) == MILU_OK);
    }
    return start;
}

static inline bool fuzz_open(struct context *context, struct reader *reader,
                             struct reader_request request, size_t size) {
    *context = (struct context){0};
    request.expected = fuzz_expected(size);
    milu_status status = reader_open(context, reader, &request);
    REQUIRE(status == MILU_OK || (status == MILU_INVALID && *context->message));
    return status == MILU_OK;
}

#endif
