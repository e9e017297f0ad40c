/* A cmocka fixture that runs a test in an empty folder, and small files to put there. */
#ifndef MILU_TESTS_FOLDER_H
#define MILU_TESTS_FOLDER_H

#include "base/os/file.h"
#include "base/os/path.h"
#include "support/testing.h"

#define test_in_folder(test) cmocka_unit_test_setup_teardown(test, folder_enter, folder_leave)

int folder_enter(void **state);
int folder_leave(void **state);

/* Also makes the folders above `path`. */
void folder_write(const char *path, const char *text);

/* The file holds exactly this short text. */
void folder_assert_holds(const char *path, const char *text);

bool folder_has(const char *path);
void folder_truncate(const char *path, uint64_t bytes);

#endif
