#include "base/word.h"
#include "store/mark.h"
#include "support/testing.h"

static uint64_t seed = 1;

static void every_page_has_one_place_and_each_folder_its_share(void **state) {
    (void)state;
    for (int trial = 0; trial < 300; trial++) {
        struct striping striping = {.count = (unsigned)random_between(&seed, 1, FOLDERS_MAX)};
        for (unsigned i = 0; i < striping.count; i++)
            striping.pages[i] = random_between(&seed, i == 0, 9);
        uint64_t id = random_word(&seed), pages = random_size(&seed, 1, 2000);
        uint64_t filled[FOLDERS_MAX] = {0}, bytes = pages * PAGE_BYTES;
        for (uint64_t at = 0, length; at < bytes; at += length) {
            struct stripe stripe = striping_locate(&striping, id, bytes, at);
            length = word_min(stripe.bytes, random_between(&seed, 1, 5) * PAGE_BYTES);
            length = word_min(length, bytes - at);
            assert_true(length && length % PAGE_BYTES == 0);
            assert_int_equal(stripe.offset, filled[stripe.folder]);
            filled[stripe.folder] += length;
        }
        for (unsigned i = 0; i < striping.count; i++) {
            uint64_t share = pages * striping.pages[i] / striping_round_pages(&striping);
            assert_int_equal(filled[i], striping_file_bytes(&striping, id, bytes, i));
            assert_in_range(filled[i] / PAGE_BYTES, share, share + 1);
        }
    }
}

/* As a pass over columns reads, also where a row is a whole number of rounds. */
static void any_stride_reaches_every_folder(void **state) {
    (void)state;
    enum { ROWS = 1024 };
    for (unsigned count = 2; count <= 4; count++) {
        struct striping striping = striping_for((uint64_t[]){1, 1, 1, 1}, count, 0);
        for (uint64_t stripes = 1; stripes <= 64; stripes++) {
            uint64_t stride = stripes * striping.pages[0] * PAGE_BYTES, hits[4] = {0};
            for (uint64_t row = 0; row < ROWS; row++)
                hits[striping_locate(&striping, 7, ROWS * stride, row * stride).folder]++;
            for (unsigned i = 0; i < count; i++)
                assert_in_range(hits[i], ROWS / count * 3 / 4, ROWS / count * 5 / 4);
        }
    }
}

static void stripes_follow_the_room(void **state) {
    (void)state;
    struct striping striping = striping_for((uint64_t[]){3ULL << 61, 1ULL << 61, 5}, 3, 4 << 20);
    assert_true(striping.pages[0] == 576 && striping.pages[1] == 192 && striping.pages[2] == 0);
}

static void a_mark_reads_back_and_shows_any_change(void **state) {
    (void)state;
    struct folders folders = {.count = 3, .paths = {" a b", "line\nfeed", "/mnt/ü"}};
    struct mark written, read;
    mark_init(&written, "digits 5 base 10", 99, &folders, &(struct striping){3, {5, 0, 7}});
    written.place = 2;
    char text[MANIFEST_BYTES_MAX];
    size_t bytes = mark_print(text, &written);
    assert_int_equal(mark_parse(&read, text, bytes), MANIFEST_SOUND);
    assert_true(read.run == 99 && read.place == 2 && read.striping.pages[2] == 7);
    assert_string_equal(read.paths[0], " a b");
    assert_string_equal(read.paths[1], "line?feed");
    for (size_t i = 0; i < bytes; i++) {
        text[i] ^= 2;
        assert_int_equal(mark_parse(&read, text, bytes), MANIFEST_DAMAGED);
        text[i] ^= 2;
    }
    written.place = 3;
    assert_int_not_equal(mark_parse(&read, text, mark_print(text, &written)), MANIFEST_SOUND);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_page_has_one_place_and_each_folder_its_share),
        cmocka_unit_test(any_stride_reaches_every_folder),
        cmocka_unit_test(stripes_follow_the_room),
        cmocka_unit_test(a_mark_reads_back_and_shows_any_change)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
