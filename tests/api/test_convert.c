/* Files that change in the middle of a conversion. The progress listener does the damage. */
#include <stdlib.h>
#include <string.h>

#include "api/convert.h"
#include "constants/constants.h"
#include "support/folder.h"
#include "support/layouts.h"

/* More than the reader holds at once, so that the end is read after the first report. */
enum { DIGITS = 3000000 };

struct damage {
    enum sink_format format;
    const char *phase, *path; /* when and where; NULL for no damage */
    long from_end;
    uint8_t flipped; /* bits of that byte; 0 cuts the file there */
    milu_status status;
    const char *message;
};

static void do_damage(void *listener, const char *phase, double done) {
    struct damage *damage = listener;
    assert_true(done >= 0 && done <= 1);
    if (!damage->phase || strcmp(phase, damage->phase) != 0)
        return;
    damage->phase = NULL;
    FILE *file = fopen(damage->path, "r+b");
    assert_non_null(file);
    assert_int_equal(fseek(file, -damage->from_end, SEEK_END), 0);
    long offset = ftell(file);
    int byte = getc(file) ^ damage->flipped;
    assert_int_equal(fseek(file, offset, SEEK_SET), 0);
    assert_int_equal(putc(byte, file), byte);
    assert_int_equal(fclose(file), 0);
    if (!damage->flipped)
        folder_truncate(damage->path, (uint64_t)offset);
}

static void convert_with(struct damage damage, const char *digits) {
    FILE *file = fopen("in.txt", "wb");
    assert_non_null(file);
    fprintf(file, "3.%s", digits);
    assert_int_equal(fclose(file), 0);

    struct context context;
    struct reader reader;
    struct conversion conversion;
    struct sink_target target = {.path = "out",
                                 .format = damage.format,
                                 .block_size = damage.format == SINK_YCD ? DIGITS / 2 : 0};
    assert_int_equal(layouts_open(&context, &reader, "in.txt"), MILU_OK);
    context.progress = do_damage;
    context.listener = &damage;
    assert_int_equal(convert_plan(&conversion, &reader, &constant_pi, &target), MILU_OK);
    assert_int_equal(convert_run(&conversion), damage.status);
    assert_true(damage.status == MILU_OK || strstr(context.message, damage.message));
    for (uint64_t i = 0; i < sink_file_count(&target, &conversion.request); i++) {
        struct path path = sink_file_path(&target, &conversion.request, i);
        assert_int_equal(path_remove(FOLDER_WORKING, path.text) == 0, damage.status == MILU_OK);
        assert_false(folder_has(output_partial_path(path.text).text));
    }
    reader_close(&reader);
}

static void a_damaged_copy_never_appears(void **state) {
    (void)state;
    static const struct damage damages[] = {
        {SINK_YCD, .status = MILU_OK},
        {SINK_TEXT, "check", "out.partial", 9, 1, MILU_WRONG, "reads back"},
        {SINK_TEXT, "check", "out.partial", 9, 0, MILU_WRONG, "reads back"},
        {SINK_GROUPED, "check", "out.partial", 20, 1, MILU_WRONG, "reads back"},
        {SINK_YCD, "check", "out - 1.ycd.partial", 16, 1, MILU_WRONG, "reads back"},
        {SINK_YCD, "check", "out - 1.ycd.partial", 16, 0, MILU_WRONG, "is damaged"},
        {SINK_YCD, "write", "in.txt", 9, 0, MILU_IO, "changed while"},
    };
    uint64_t seed = 1;
    char *digits = layouts_digits(&seed, DIGITS, 10);
    for (size_t i = 0; i < sizeof damages / sizeof *damages; i++)
        convert_with(damages[i], digits);
    free(digits);
}

int main(void) {
    const struct CMUnitTest tests[] = {test_in_folder(a_damaged_copy_never_appears)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
