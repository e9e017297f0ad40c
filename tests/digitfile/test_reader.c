/* Properties of the text reader, over seeded random layouts. */
#include <stdlib.h>
#include <string.h>

#include "base/word.h"
#include "digitfile/digit.h"
#include "digitfile/layout.h"
#include "digitfile/mismatch.h"
#include "support/folder.h"
#include "support/layouts.h"

static const char path[] = "digits.txt";

static int rounds(void) {
    return getenv("MILU_TEST_FULL") ? 20000 : scaled(15, 500);
}

static unsigned random_base(uint64_t *seed) {
    return random_word(seed) % 3 ? 10 : 16;
}

/* Now and then long enough to span many buffers. */
static size_t random_count(uint64_t *seed, int round, size_t least) {
    return round % 250 == 0 ? random_between(seed, 1000000, 1500000)
                            : random_size(seed, least, 20000);
}

static void open_or_fail(struct context *context, struct reader *reader) {
    if (layouts_open(context, reader, path) != MILU_OK)
        fail_msg("%s", context->message);
}

static void every_layout_gives_the_same_digits(void **state) {
    (void)state;
    for (int round = 0; round < rounds(); round++) {
        uint64_t seed = (uint64_t)round + 1;
        unsigned base = random_base(&seed);
        size_t count = random_count(&seed, round, 8);
        char *digits = layouts_digits(&seed, count, base);
        if (count < 100 && strtoul(digits + count - 2, NULL, 10) == count - 2)
            digits[count - 2] = '0'; /* such a last group cannot be told from a label */
        uint64_t position = random_between(&seed, 1, count);
        struct written written =
            layouts_write(path, &seed, digits, base, (struct edit){.position = position});

        struct context context;
        struct reader reader;
        open_or_fail(&context, &reader);
        assert_int_equal(reader.base, base);
        layouts_assert_reads(&reader, digits);
        assert_int_equal(reader.text.footer.bytes > 0, written.has_footer);
        assert_true(reader.text.like_expected && !reader.text.odd_label.line);

        struct location location;
        assert_int_equal(reader_locate(&reader, &location, position), MILU_OK);
        assert_int_equal(location.place.line, written.place.line);
        assert_int_equal(location.place.column, written.place.column);

        char part[100];
        size_t copied;
        position = random_between(&seed, 1, count + 1);
        assert_int_equal(reader_copy(&reader, part, &copied, position, sizeof part), MILU_OK);
        assert_int_equal(copied, word_min(sizeof part, count + 1 - position));
        assert_true(memcmp(part, digits + position - 1, copied) == 0);
        reader_close(&reader);
        free(digits);
    }
}

static void one_edit_is_found_at_its_position(void **state) {
    (void)state;
    for (int round = 1; round < rounds(); round++) {
        uint64_t seed = (uint64_t)round << 20;
        unsigned base = random_base(&seed);
        size_t count = random_count(&seed, round, 100);
        char *digits = layouts_digits(&seed, count, base);
        struct edit edit = {(enum edit_kind)random_between(&seed, EDIT_CHANGE, EDIT_ADD),
                            .position = random_size(&seed, 2, count - 30)};
        char right = digits[edit.position - 1];
        edit.byte =
            digit_of((digit_value(right) + (unsigned)random_between(&seed, 1, base - 1)) % base);
        layouts_write(path, &seed, digits, base, edit);
        uint64_t first_wrong = edit.position;
        while (edit.kind == EDIT_DROP && digits[first_wrong] == right)
            first_wrong++;

        struct context context;
        struct reader reader;
        struct mismatch mismatch = {0};
        open_or_fail(&context, &reader);
        if (mismatch_compare(&mismatch, &reader, digits, 1, count) != MILU_OK)
            fail_msg("%s", context.message);
        assert_int_equal(mismatch.position, first_wrong);
        assert_int_equal(mismatch_explain(&mismatch, &reader), MILU_OK);
        assert_int_equal(mismatch.kind, edit.kind == EDIT_CHANGE ? MISMATCH_CHANGED
                                        : edit.kind == EDIT_DROP ? MISMATCH_DROPPED
                                                                 : MISMATCH_ADDED);
        reader_close(&reader);
        free(digits);
    }
}

/* Were the rest taken for a footer, a file with one bad byte would verify. */
static void a_stray_byte_is_never_passed_over(void **state) {
    (void)state;
    static const char strays[] = "xOl.?#:-*\x01\xff";
    for (int round = 1; round < rounds(); round++) {
        uint64_t seed = (uint64_t)round << 40;
        unsigned base = random_base(&seed);
        size_t count = random_count(&seed, round, 600);
        char *digits = layouts_digits(&seed, count, base);
        struct edit edit = {EDIT_STRAY, random_size(&seed, 14, count - 300),
                            .byte = strays[random_word(&seed) % (sizeof strays - 1)]};
        layouts_write(path, &seed, digits, base, edit);

        struct context context;
        struct reader reader;
        milu_status status = layouts_open(&context, &reader, path);
        if (status == MILU_OK)
            status = reader_seek(&reader, UINT64_MAX);
        assert_true(status == MILU_INVALID || reader.text.odd_label.line);
        reader_close(&reader);
        free(digits);
    }
}

static bool warns(const struct reader *reader) {
    struct layout layout;
    layout_describe(&layout, reader);
    for (int i = 0; i < layout.note_count; i++)
        if (layout.notes[i].is_warning)
            return true;
    return false;
}

/* The steps of verify, with `digits` for the computed ones. They go on beyond the file's. */
static milu_status verify(struct mismatch *mismatch, struct reader *reader, const char *digits) {
    TRY(reader_seek(reader, UINT64_MAX));
    uint64_t count = reader_reach(reader);
    TRY(reader_check_integer_part(reader));
    TRY(mismatch_compare(mismatch, reader, digits, 1, word_min(count, strlen(digits))));
    return mismatch->position ? MILU_WRONG : reader_check_footer(reader, digits + count);
}

/* The reader's two promises, in layouts that it knows and in those that it does not. */
static void a_wrong_digit_never_verifies_nor_moves_in_silence(void **state) {
    (void)state;
    int found = 0, refused = 0;
    for (int round = 1; round < rounds() + scaled(30, 1000); round++) {
        uint64_t seed = (uint64_t)round << 30;
        unsigned base = random_base(&seed);
        size_t count = random_size(&seed, 200, 5000);
        char *digits = layouts_digits(&seed, count + MISMATCH_AFTER, base);
        char *shown = strdup(digits);
        shown[count] = '\0';
        size_t distance = random_size(&seed, 1, count);
        struct edit edit = {EDIT_CHANGE, round % 2 ? distance : count + 1 - distance,
                            .is_foreign = round % 3 == 0};
        edit.byte = digit_of((digit_value(digits[edit.position - 1]) + 1) % base);
        layouts_write(path, &seed, shown, base, edit);

        struct context context;
        struct reader reader;
        struct mismatch mismatch = {0};
        milu_status status = layouts_open(&context, &reader, path);
        if (status == MILU_OK)
            status = verify(&mismatch, &reader, digits);
        bool is_found = status == MILU_WRONG && mismatch.position == edit.position;
        bool is_told = status == MILU_INVALID || (status == MILU_WRONG && warns(&reader));
        if (!is_found && !(edit.is_foreign && is_told))
            fail_msg("round %d has status %d and position %d", round, status,
                     (int)mismatch.position);
        found += is_found;
        refused += status == MILU_INVALID;
        reader_close(&reader);
        free(shown);
        free(digits);
    }
    assert_true(found > rounds() / 2 && refused > rounds() / 10);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_in_folder(every_layout_gives_the_same_digits),
        test_in_folder(one_edit_is_found_at_its_position),
        test_in_folder(a_stray_byte_is_never_passed_over),
        test_in_folder(a_wrong_digit_never_verifies_nor_moves_in_silence),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
