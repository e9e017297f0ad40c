/* Text files of digits. */
#include "fuzz_reader.h"

/* The digit stands in the file at the line and column that the reader gives. */
static void require_place(const uint8_t *data, size_t size, struct place place, char digit) {
    size_t at = size >= 3 && memcmp(data, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    for (uint64_t line = 1; line < place.line && at < size; at++)
        line += data[at] == '\n' || (data[at] == '\r' && (at + 1 == size || data[at + 1] != '\n'));
    for (uint64_t column = 0; at < size; at++) {
        column += (data[at] & 0xc0) != 0x80;
        if (column == place.column)
            break;
    }
    REQUIRE(at < size && (data[at] | 0x20) == digit);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const unsigned bases[] = {0, 0, 0, 0, 0, 0, 10, 16};
    struct fuzz_file file = fuzz_file(data, size);
    const char *path = file.path;
    struct reader_request request = {.paths = &path, .count = 1, .base = bases[size % 8]};
    struct context context;
    struct reader reader;
    size_t room = 3 * size + 2;
    char *digits = malloc(room);
    REQUIRE(digits);
    if (fuzz_open(&context, &reader, request, size) && fuzz_read(&reader, digits, room, 1) &&
        !reader.is_ycd) {
        milu_status status = reader_check_footer(&reader, "589793238462643383279502");
        REQUIRE(status == MILU_OK || status == MILU_INVALID);
        struct location location;
        size_t position = size * size % strlen(digits) + 1;
        REQUIRE(reader_locate(&reader, &location, position) == MILU_OK);
        require_place(data, size, location.place, digits[position - 1]);
    }
    reader_close(&reader);
    free(digits);
    close(file.descriptor);
    return 0;
}
