#include <string.h>

#include "base/count.h"
#include "support/testing.h"

typedef milu_status parser(struct context *context, uint64_t *value, const char *text);

static uint64_t parsed(parser *parse, const char *text) {
    struct context context;
    context_init(&context);
    uint64_t value = 0;
    if (parse(&context, &value, text) != MILU_OK)
        fail_msg("%s", context.message);
    return value;
}

static void assert_refused(parser *parse, const char *text, const char *cause) {
    struct context context;
    context_init(&context);
    uint64_t value = 0;
    if (parse(&context, &value, text) != MILU_INVALID || !strstr(context.message, text) ||
        !strstr(context.message, cause))
        fail_msg("'%s' should be %s, not \"%s\"", text, cause, context.message);
}

static void every_spelling_of_a_million(void **state) {
    (void)state;
    const char *spellings[] = {"1000000", "1,000,000", "1_000_000", "100_0000", "1e6",
                               "1E+6",    "10^6",      "1m",        "1M",       "1000k",
                               "1e3K",    "0.001b",    "0.001G",    "1000^2",   "10e5",
                               "1e-6t",   "1,000.000k"};
    for (size_t i = 0; i < sizeof spellings / sizeof *spellings; i++)
        assert_int_equal(parsed(count_parse, spellings[i]), 1000000);
}

static void counts_are_exact(void **state) {
    (void)state;
    assert_int_equal(parsed(count_parse, "0"), 0);
    assert_int_equal(parsed(count_parse, "2.5B"), 2500000000);
    assert_int_equal(parsed(count_parse, "2^20"), 1048576);
    assert_int_equal(parsed(count_parse, "1.5Ki"), 1536);
    assert_int_equal(parsed(count_parse, "3Ti"), UINT64_C(3) << 40);
    assert_int_equal(parsed(count_parse, "9.007199254740993e15"), (UINT64_C(1) << 53) + 1);
    assert_int_equal(parsed(count_parse, "18446744073709551615"), UINT64_MAX);
    assert_int_equal(parsed(count_parse, "7.00000000000000000000000000000000000000000000"), 7);
}

static void bad_counts_name_their_cause(void **state) {
    (void)state;
    const char *malformed[] = {"",     "1e3x", "k",    "1,00", "1000,000", "0,500", "1,",
                               "1__0", "1.",   ".5k",  "1e",   "2^",       "2^-1",  " 1",
                               "1 ",   "1kk",  "0x10", "6GB",  "+1",       "nan",   "1.5^2"};
    for (size_t i = 0; i < sizeof malformed / sizeof *malformed; i++)
        assert_refused(count_parse, malformed[i], "not a count");
    const char *large[] = {"1e30",       "2^64",  "2^128",  "18446744073709551616",
                           "16777216Ti", "1e999", "10^999", "1e99999999999999999999999"};
    for (size_t i = 0; i < sizeof large / sizeof *large; i++)
        assert_refused(count_parse, large[i], "too large");
    assert_refused(count_parse, "-5", "negative");
    assert_refused(count_parse, "1.5", "whole");
    assert_refused(count_parse, "1.2", "whole");
    assert_refused(count_parse, "1.0001k", "whole");
    assert_refused(count_parse, "1.0000000000000000000000000000000000000000000001", "whole");
}

static void a_final_b_means_bytes(void **state) {
    (void)state;
    assert_int_equal(parsed(count_parse_bytes, "4096B"), 4096);
    assert_int_equal(parsed(count_parse_bytes, "6GB"), 6000000000);
    assert_int_equal(parsed(count_parse_bytes, "6gb"), 6000000000);
    assert_int_equal(parsed(count_parse_bytes, "6g"), 6000000000);
    assert_int_equal(parsed(count_parse_bytes, "512MiB"), 512 << 20);
    assert_refused(count_parse_bytes, "B", "not a size");
    assert_refused(count_parse_bytes, "1.5B", "whole");
}

static void commas_separate_in_lists(void **state) {
    (void)state;
    struct context context;
    struct count_list list;
    context_init(&context);
    assert_int_equal(count_parse_list(&context, &list, "0,128,1e6,2Ki"), MILU_OK);
    assert_int_equal(list.length, 4);
    assert_memory_equal(list.entries, ((uint64_t[]){0, 128, 1000000, 2048}), 32);
    const char *bad[] = {"1,000", "1,024", "1,,2", "1,", "", "1,x"};
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++)
        assert_int_equal(count_parse_list(&context, &list, bad[i]), MILU_INVALID);

    char ones[2 * COUNT_LIST_MAX + 2] = "1";
    for (size_t i = 1; i <= COUNT_LIST_MAX; i++) {
        assert_int_equal(count_parse_list(&context, &list, ones), MILU_OK);
        memcpy(ones + 2 * i - 1, ",1", 3);
    }
    assert_int_equal(count_parse_list(&context, &list, ones), MILU_INVALID);
}

static milu_status parse_milliseconds(struct context *context, uint64_t *value, const char *text) {
    double seconds = 0;
    TRY(count_parse_duration(context, &seconds, text));
    *value = (uint64_t)(seconds * 1000);
    return MILU_OK;
}

static void durations(void **state) {
    (void)state;
    assert_int_equal(parsed(parse_milliseconds, "90"), 90000);
    assert_int_equal(parsed(parse_milliseconds, "0.25s"), 250);
    assert_int_equal(parsed(parse_milliseconds, "10m"), 600000);
    assert_int_equal(parsed(parse_milliseconds, "1.5h"), 5400000);
    assert_int_equal(parsed(parse_milliseconds, "1h30m"), 5400000);
    assert_int_equal(parsed(parse_milliseconds, "1d02h05min1.5s500ms"), 93902000);
    assert_int_equal(parsed(parse_milliseconds, "1e2s1m"), 160000);
    assert_refused(parse_milliseconds, "1h30", "not a duration");
    assert_refused(parse_milliseconds, "1h30k", "not a duration");
    assert_refused(parse_milliseconds, "1h,30m", "not a duration");
    assert_refused(parse_milliseconds, "1h-30m", "negative");
    assert_refused(parse_milliseconds, "", "not a duration");
    assert_refused(parse_milliseconds, "10k", "not a duration");
    assert_refused(parse_milliseconds, "-1s", "negative");
}

static void formats(void **state) {
    (void)state;
    assert_string_equal(count_short(50000000000).text, "50b");
    assert_string_equal(count_short(2500000).text, "2.5m");
    assert_string_equal(count_short(1234567).text, "1,234,567");
    assert_string_equal(count_short(0).text, "0");
    assert_string_equal(count_bytes(1023).text, "1023 B");
    assert_string_equal(count_bytes((1 << 20) - 1).text, "1.00 MiB");
    assert_string_equal(count_bytes(23729694310).text, "22.1 GiB");
    assert_string_equal(count_bytes(UINT64_MAX).text, "16.0 EiB");
    assert_string_equal(count_duration(0.0123).text, "12 ms");
    assert_string_equal(count_duration(3.214).text, "3.21 s");
    assert_string_equal(count_duration(7500).text, "2 h 05 min");
}

static void formatted_counts_parse_back(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (int i = 0; i < 10000; i++) {
        uint64_t count = random_word(&seed) >> random_between(&seed, 0, 63);
        if (i % 2)
            count -= count % 100000;
        assert_int_equal(parsed(count_parse, count_short(count).text), count);
        assert_int_equal(parsed(count_parse, count_grouped(count).text), count);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_spelling_of_a_million),
        cmocka_unit_test(counts_are_exact),
        cmocka_unit_test(bad_counts_name_their_cause),
        cmocka_unit_test(a_final_b_means_bytes),
        cmocka_unit_test(commas_separate_in_lists),
        cmocka_unit_test(durations),
        cmocka_unit_test(formats),
        cmocka_unit_test(formatted_counts_parse_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
