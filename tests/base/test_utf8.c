#include "base/utf8.h"
#include "support/testing.h"

static void a_prefix_ends_between_characters(void **state) {
    (void)state;
    const int lengths[] = {0, 1, 1, 3, 3, 3, 6, 6, 6, 6, 10, 10};
    for (size_t most = 0; most < sizeof lengths / sizeof *lengths; most++)
        assert_int_equal(utf8_prefix("aπ密🥧", most), lengths[most]);
    assert_int_equal(utf8_columns("aπ密", 6), 4);
}

static void only_ill_formed_bytes_are_replaced(void **state) {
    (void)state;
    /* Latin-1, a cut character, an overlong one, a surrogate, one past U+10FFFF, and a cut end. */
    char text[] = "密\xe9 \xe5\xaf π\xc0\xaf \xed\xa0\x80 \xf4\x90\x80\x80 🥧\xf0\x9f";
    utf8_mend(text);
    assert_string_equal(text, "密? ?? π?? ??? ???? 🥧??");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_prefix_ends_between_characters),
                                       cmocka_unit_test(only_ill_formed_bytes_are_replaced)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
