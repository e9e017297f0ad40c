/* A .ycd block, or a set of two: a second title in the input starts the second file. */
#include "fuzz_reader.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char title[] = "#Compressed";
    const uint8_t *second = size ? memmem(data + 1, size - 1, title, strlen(title)) : NULL;
    size_t split = second ? (size_t)(second - data) : size;
    struct fuzz_file files[] = {fuzz_file(data, split), fuzz_file(data + split, size - split)};
    const char *paths[] = {files[0].path, files[1].path};
    struct reader_request request = {.paths = paths, .count = second ? 2 : 1, .partial = size % 2};
    struct context context;
    struct reader reader;
    size_t room = 3 * size + 2;
    char *digits = malloc(room);
    REQUIRE(digits);
    if (fuzz_open(&context, &reader, request, size) && reader.is_ycd) {
        const struct ycd_header *first = &reader.set.blocks[0].header;
        uint64_t before = first->id * first->block_size;
        if (fuzz_read(&reader, digits, room, before + 1))
            REQUIRE(before + strlen(digits) == reader.set.end);
    }
    reader_close(&reader);
    free(digits);
    close(files[0].descriptor);
    close(files[1].descriptor);
    return 0;
}
