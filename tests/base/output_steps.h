/* The steps that the tests of base/output share. */
#ifndef MILU_TESTS_BASE_OUTPUT_STEPS_H
#define MILU_TESTS_BASE_OUTPUT_STEPS_H

#include <errno.h>
#include <string.h>

#include "base/output.h"
#include "support/folder.h"

static struct context context;

static inline void begin(struct output *output, const char *path, const char *text) {
    context_init(&context);
    assert_int_equal(output_init(&context, output, path, strlen(text)), MILU_OK);
    assert_int_equal(output_write(&context, output, text, strlen(text)), MILU_OK);
}

static inline void finish(struct output *output) {
    assert_int_equal(output_commit(&context, output), MILU_OK);
    output_clear(output);
}

static inline void write_whole(const char *path, const char *text) {
    struct output output;
    begin(&output, path, text);
    finish(&output);
}

static inline void assert_no_partial_file(void) {
    assert_int_equal(file_info_at(&(struct file_info){0}, "file.partial"), ENOENT);
}

static inline void assert_only_old_file_remains(void) {
    folder_assert_holds("file", "old");
    assert_no_partial_file();
}

#endif
