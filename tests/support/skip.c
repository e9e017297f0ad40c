#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/os/path.h"
#include "support/testing.h"

enum { SKIPPED = 78 }; /* as in skip.sh */

static size_t cases_skipped;

bool skip_is_accepted(const char *excuse) {
    const char *accepted = getenv("MILU_TEST_MAY_SKIP");
    return !accepted || strstr(accepted, excuse);
}

int skip_report(const char *file, const char *name, const char *excuse, const char *reason) {
    if (!skip_is_accepted(excuse)) {
        fprintf(stderr, "%s %s may not be skipped here: %s\n", path_name(file), name, reason);
        return EXIT_FAILURE;
    }
    printf("skipped %s %s: %s\n", path_name(file), name, reason);
    return SKIPPED;
}

void skip_case(const char *file, const char *name, const char *excuse, const char *reason) {
    if (skip_report(file, name, excuse, reason) != SKIPPED)
        fail();
    cases_skipped++;
    _skip(file, 0);
}

int skip_run_group(const char *name, const struct CMUnitTest *cases, size_t count,
                   CMFixtureFunction set_up, CMFixtureFunction tear_down) {
    cases_skipped = 0;
    int failures = _cmocka_run_group_tests(name, cases, count, set_up, tear_down);
    return failures == 0 && cases_skipped == count ? SKIPPED : failures;
}
