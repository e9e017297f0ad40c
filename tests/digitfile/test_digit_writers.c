/* The grouped and .ycd writers, fed in random pieces and read back. */
#include <stdlib.h>
#include <string.h>

#include "base/hash61.h"
#include "digitfile/grouped.h"
#include "digitfile/ycd_writer.h"
#include "support/folder.h"
#include "support/layouts.h"

enum { BLOCKS_MAX = 5 };

typedef milu_status putter(void *writer, const char *digits, uint64_t count, uint64_t hash);

static milu_status put_grouped(void *writer, const char *digits, uint64_t count, uint64_t hash) {
    return grouped_put(writer, digits, count, hash);
}

static milu_status put_ycd(void *writer, const char *digits, uint64_t count, uint64_t hash) {
    return ycd_writer_put(writer, digits, count, hash);
}

/* If `flipped` is a position, that digit changes after it has been hashed, and the writer must
 * tell. */
static void feed(putter *put, void *writer, char *digits, unsigned base, uint64_t *seed,
                 size_t flipped) {
    size_t count = strlen(digits);
    uint64_t hash = 3;
    for (size_t done = 0; done < count;) {
        size_t piece = random_size(seed, 1, count - done);
        assert_true(hash61_append(&hash, digits + done, piece, base));
        if (flipped > done && flipped <= done + piece) {
            char right = digits[flipped - 1];
            digits[flipped - 1] = right == '0' ? '1' : '0';
            assert_int_equal(put(writer, digits + done, piece, hash), MILU_WRONG);
            digits[flipped - 1] = right;
            return;
        }
        assert_int_equal(put(writer, digits + done, piece, hash), MILU_OK);
        done += piece;
    }
}

static uint64_t size_of(const char *path) {
    struct file_info file;
    assert_int_equal(file_info_at(&file, path), 0);
    return file.bytes;
}

static size_t random_count(uint64_t *seed, uint64_t round) {
    return round % 30 ? random_size(seed, 1, 30000) : 2600000 + round;
}

static void grouped_text_reads_back(void **state) {
    (void)state;
    for (uint64_t round = 1; round <= scaled(30, 60); round++) {
        uint64_t seed = round;
        unsigned base = round % 4 ? 10 : 16;
        size_t count = random_count(&seed, round);
        char *digits = layouts_digits(&seed, count, base);
        struct context context;
        struct output output;
        struct grouped_writer writer;
        context_init(&context);
        assert_int_equal(output_init(&context, &output, "pi.txt", 0), MILU_OK);
        assert_int_equal(grouped_init(&context, &writer, &output, 3, count, base), MILU_OK);
        feed(put_grouped, &writer, digits, base, &seed, random_between(&seed, 1, count));
        assert_int_equal(grouped_rewind(&writer), MILU_OK);
        feed(put_grouped, &writer, digits, base, &seed, 0);
        assert_int_equal(output_publish(&context, &output), MILU_OK);
        grouped_clear(&writer);
        output_clear(&output);
        assert_int_equal(size_of("pi.txt"), grouped_bytes(3, count, base));

        struct reader reader;
        assert_int_equal(layouts_open(&context, &reader, "pi.txt"), MILU_OK);
        layouts_assert_reads(&reader, digits);
        assert_int_equal(reader.base, base);
        assert_true(!reader.text.footer.bytes && !reader.text.odd_label.line);
        reader_close(&reader);
        free(digits);
    }
}

static void read_blocks(const struct ycd_shape *shape, const char *digits, uint64_t *seed) {
    struct path names[BLOCKS_MAX];
    const char *paths[BLOCKS_MAX];
    size_t blocks = ceil_div(shape->digits, shape->block_size);
    size_t turn = random_word(seed) % blocks;
    uint64_t bytes = 0, block_bytes = output_claim(shape->name, 0).disk.block_bytes;
    for (size_t id = 0; id < blocks; id++) {
        names[id] = ycd_path(shape, id);
        paths[(id + turn) % blocks] = names[id].text;
        bytes += word_round_up(size_of(names[id].text), block_bytes);
    }
    assert_in_range(ycd_shape_disk_bytes(shape), bytes, bytes + 128 * blocks);

    struct context context;
    struct reader reader;
    context_init(&context);
    assert_int_equal(
        reader_open(&context, &reader, &(struct reader_request){.paths = paths, .count = blocks}),
        MILU_OK);
    layouts_assert_reads(&reader, digits);
    for (int trial = 0; trial < 10; trial++) {
        char part[100];
        size_t copied;
        uint64_t position = random_between(seed, 1, shape->digits + 1);
        assert_int_equal(reader_copy(&reader, part, &copied, position, sizeof part), MILU_OK);
        assert_int_equal(copied, word_min(sizeof part, shape->digits + 1 - position));
        assert_true(memcmp(part, digits + position - 1, copied) == 0);
    }
    reader_close(&reader);
    for (size_t id = 0; id < blocks; id++)
        assert_int_equal(path_remove(FOLDER_WORKING, paths[id]), 0);
}

static void blocks_read_back_in_any_order(void **state) {
    (void)state;
    for (uint64_t round = 1; round <= scaled(30, 60); round++) {
        uint64_t seed = round << 32;
        size_t count = random_count(&seed, round);
        struct ycd_shape shape = {"pi", count,
                                  random_size(&seed, ceil_div(count, BLOCKS_MAX), 2 * count),
                                  round % 4 ? 10 : 16, .integer_part = 3};
        char *digits = layouts_digits(&seed, count, shape.base);
        struct context context;
        struct ycd_writer writer;
        context_init(&context);
        assert_int_equal(ycd_writer_init(&context, &writer, &shape), MILU_OK);
        feed(put_ycd, &writer, digits, shape.base, &seed, random_between(&seed, 1, count));
        assert_int_equal(ycd_writer_rewind(&writer), MILU_OK);
        feed(put_ycd, &writer, digits, shape.base, &seed, 0);
        assert_false(folder_has("pi - 0.ycd") || folder_has("pi - 1.ycd"));
        assert_int_equal(ycd_files_commit(&writer.files), MILU_OK);
        ycd_writer_clear(&writer);
        read_blocks(&shape, digits, &seed);
        free(digits);
    }
}

static void words_are_the_numbers_that_their_digits_spell(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (int round = 0; round < 20000; round++) {
        unsigned base = round % 2 ? 10 : 16;
        uint64_t word = random_word(&seed) >> random_word(&seed) % 64;
        if (round < 4)
            word = UINT64_C(9999999999999999999) + (uint64_t)round / 2;
        char digits[YCD_WORD_DIGITS_MAX + 1] = "";
        bool fits = base == 16 || word <= UINT64_C(9999999999999999999);
        assert_int_equal(ycd_unpack(digits, (const char *)&word, 1, base), fits);
        uint64_t again = word;
        if (fits)
            ycd_pack(&again, digits, 1, base);
        assert_true(!fits || (strtoull(digits, NULL, (int)base) == word && again == word));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_in_folder(grouped_text_reads_back),
        test_in_folder(blocks_read_back_in_any_order),
        cmocka_unit_test(words_are_the_numbers_that_their_digits_spell),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
