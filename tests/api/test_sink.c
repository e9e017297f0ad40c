/* Every sink, with integer parts other than pi's. */
#include <stdio.h>
#include <string.h>

#include "api/sink.h"
#include "api_support.h"
#include "base/hash61.h"
#include "support/folder.h"

static const struct example {
    uint64_t integer_part;
    unsigned base;
    const char *start;
} examples[] = {{0, 10, "0."},       {1, 10, "1."},         {3, 10, "3."},
                {1000, 10, "1000."}, {31622, 10, "31622."}, {0, 16, "0."},
                {3, 16, "3."},       {1000, 16, "3e8."},    {31622, 16, "7b86."}};
static const struct example *example;

#define FIFTY "01234567891123456789212345678931234567894123456789"
static const char digits[] = FIFTY "5123456";
enum { DIGITS = sizeof digits - 1, FIRST_PIECE = 52 };

static milu_status put_all(const struct digit_sink *calls, uint64_t integer_part) {
    uint64_t hash = integer_part;
    assert_true(hash61_append(&hash, digits, FIRST_PIECE, example->base));
    TRY(calls->put(calls->self, digits, FIRST_PIECE, hash));
    assert_true(hash61_append(&hash, digits + FIRST_PIECE, DIGITS - FIRST_PIECE, example->base));
    return calls->put(calls->self, digits + FIRST_PIECE, DIGITS - FIRST_PIECE, hash);
}

/* Puts the digits three times, rewinding between. The second time has the hash of another integer
 * part, which a sink that reformats must refuse. Returns sink_bytes. */
static uint64_t write_to(struct sink_target target) {
    struct constant constant = {.integer_part = example->integer_part};
    struct digits_request request = {
        .constant = &constant, .digits = DIGITS, .base = example->base};
    struct context context;
    struct sink sink;
    context_init(&context);
    assert_int_equal(sink_init(&context, &sink, &target, &request), MILU_OK);
    const struct digit_sink *calls = sink_calls(&sink);
    assert_int_equal(put_all(calls, example->integer_part), MILU_OK);
    assert_int_equal(calls->rewind(calls->self), MILU_OK);
    assert_int_equal(put_all(calls, example->integer_part + 1),
                     target.format == SINK_TEXT ? MILU_OK : MILU_WRONG);
    assert_int_equal(calls->rewind(calls->self), MILU_OK);
    assert_int_equal(put_all(calls, example->integer_part), MILU_OK);
    assert_int_equal(calls->finish(calls->self, NULL), MILU_OK);
    sink_clear(&sink);
    return sink_bytes(&target, &request);
}

static void check_text(void) {
    char expected[100], buffer[100] = "";
    int length = snprintf(expected, sizeof expected, "%s%s", example->start, digits);
    assert_int_equal(write_to((struct sink_target){.path = "x.txt"}), length);
    folder_assert_holds("x.txt", expected);

    write_to((struct sink_target){.buffer = buffer, .buffer_bytes = 20});
    assert_true(strlen(buffer) == 20 && memcmp(buffer, expected, 20) == 0);
    write_to((struct sink_target){.buffer = buffer, .buffer_bytes = sizeof buffer});
    assert_string_equal(buffer, expected);
}

static void check_grouped(void) {
    char expected[200];
    int length = snprintf(expected, sizeof expected,
                          "%s\n0123456789 1123456789 2123456789 3123456789 4123456789  :  50\n"
                          "%-54s  :  57\n",
                          example->start, "5123456");
    assert_int_equal(write_to((struct sink_target){.path = "x.txt", .format = SINK_GROUPED}),
                     length);
    folder_assert_holds("x.txt", expected);
}

static void check_ycd(void) {
    char expected[100];
    snprintf(expected, sizeof expected, "\nFirstDigits:\t%s%s\r\n", example->start, FIFTY);
    write_to((struct sink_target){.path = "x", .format = SINK_YCD, .block_size = 40});
    const char *const paths[] = {"x - 0.ycd", "x - 1.ycd"};
    for (int id = 0; id < 2; id++) {
        char bytes[2 * YCD_HEADER_MAX] = "";
        FILE *file = fopen(paths[id], "rb");
        assert_non_null(file);
        size_t length = fread(bytes, 1, sizeof bytes - 1, file);
        fclose(file);
        assert_non_null(strstr(bytes, expected));
        assert_int_equal(length, strlen(bytes) + 1 + ycd_data_bytes(id ? 17 : 40, example->base));
    }
}

static void the_library_takes_the_integer_part_from_the_constant(void **state) {
    (void)state;
    char text[7];
    milu_context *context = CONTEXT_WITH("device", "cpu", "constant", "zeta3");
    assert_fails(context, milu_digits(context, text, sizeof text - 1, 4), MILU_INVALID,
                 "give it at least");
    assert_succeeds(context, milu_digits(context, text, sizeof text, 4));
    assert_string_equal(text, "1.2020");
    assert_fails(context, milu_at(context, text, sizeof text, 1, 4), MILU_INVALID, "only pi");
    assert_fails(context, milu_estimate(context, &(double){0}, "leibniz", 9), MILU_INVALID,
                 "only pi");
    assert_fails(context, milu_set(context, "constant", "tau"), MILU_INVALID, "sqrtK");
    milu_destroy(context);
}

static void a_long_integer_part_needs_a_longer_buffer(void **state) {
    (void)state;
    enum { COUNT = 4 };
    char text[COUNT + MILU_DIGITS_EXTRA];
    milu_context *context = CONTEXT_WITH("device", "cpu", "constant", "sqrt1000000000");
    memset(text, '#', sizeof text);
    assert_fails(context, milu_digits(context, text, COUNT + 3, COUNT), MILU_INVALID,
                 "give it at least 11");
    assert_true(text[0] == '\0' && text[COUNT + 3] == '#');
    assert_succeeds(context, milu_digits(context, text, 11, COUNT));
    assert_string_equal(text, "31622.7766");
    assert_int_equal(text[11], '#');
    assert_succeeds(context, milu_set(context, "base", "16"));
    assert_succeeds(context, milu_digits(context, text, sizeof text, COUNT));
    assert_string_equal(text, "7b86.c6cf");
    milu_destroy(context);
}

static void constant_and_formula_are_set_in_either_order(void **state) {
    (void)state;
    char text[8];
    milu_context *context = CONTEXT_WITH("device", "cpu", "formula", "second", "constant", "phi");
    assert_fails(context, milu_digits(context, text, sizeof text, 5), MILU_INVALID,
                 "phi has no second formula");
    assert_fails(context, milu_set(context, "formula", "third"), MILU_INVALID, "first|second");
    assert_succeeds(context, milu_set(context, "constant", NULL));
    assert_fails(context, milu_set(context, "constant", "log1"), MILU_INVALID, "from 2 to 10^9");
    assert_succeeds(context, milu_digits(context, text, sizeof text, 5));
    assert_string_equal(text, "3.14159");
    assert_string_equal(milu_fact(context, "constant"), "pi");
    assert_string_equal(milu_fact(context, "formula"), "ramanujan");
    milu_destroy(context);
}

static void every_sink_writes_the_integer_part(void **state) {
    (void)state;
    for (example = examples; example < examples + sizeof examples / sizeof *examples; example++) {
        check_text();
        check_grouped();
        check_ycd();
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_in_folder(every_sink_writes_the_integer_part),
        cmocka_unit_test(a_long_integer_part_needs_a_longer_buffer),
        cmocka_unit_test(constant_and_formula_are_set_in_either_order),
        cmocka_unit_test(the_library_takes_the_integer_part_from_the_constant)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
