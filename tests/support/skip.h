/* How a test program, or one of its cmocka cases, is skipped. support/skip.sh describes the
 * excuses. Include support/testing.h to get this. */
#ifndef MILU_TESTS_SKIP_H
#define MILU_TESTS_SKIP_H

bool skip_is_accepted(const char *excuse);

/* Ends the running case: as skipped, or as failed if the excuse is not accepted. */
#define skip_for(excuse, reason) skip_case(__FILE__, __func__, excuse, reason)
void skip_case(const char *file, const char *name, const char *excuse, const char *reason);

/* For main to return in place of running any case. */
#define skip_program(excuse, reason) skip_report(__FILE__, "main", excuse, reason)
int skip_report(const char *file, const char *name, const char *excuse, const char *reason);

/* Runs a group. Returns its failures for main to return, unless every case was skipped. */
int skip_run_group(const char *name, const struct CMUnitTest *cases, size_t count,
                   CMFixtureFunction set_up, CMFixtureFunction tear_down);

/* cmocka's own forms would count every skip as a success. */
#undef skip
#define skip() skip_for("other", "no reason given")
#undef cmocka_run_group_tests
#define cmocka_run_group_tests(tests, set_up, tear_down)                                           \
    skip_run_group(#tests, tests, sizeof(tests) / sizeof((tests)[0]), set_up, tear_down)

#endif
