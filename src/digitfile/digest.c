#include "digitfile/digest.h"

#include "base/hash61.h"

struct digest digest_start(const struct reader *reader) {
    return (struct digest){0, hash61_reduce(reader->expected.integer_part)};
}

milu_status digest_add(struct digest *digest, const struct reader *reader, const char *digits,
                       size_t count) {
    digest->digits += count;
    if (hash61_append(&digest->hash, digits, count, reader->base))
        return MILU_OK;
    return context_fail(reader->context, MILU_WRONG,
                        "a digit of %s changed after it was read; suspect the memory",
                        reader->source.name);
}

milu_status digest_next(struct digest *digest, struct reader *reader, size_t *count) {
    TRY(reader_seek(reader, digest->digits + 1));
    *count = sub_saturating(reader_reach(reader), digest->digits);
    return digest_add(digest, reader, reader->digits + reader->length - *count, *count);
}

milu_status digest_read(struct digest *digest, struct reader *reader) {
    *digest = digest_start(reader);
    for (size_t count = 1; count;)
        TRY(digest_next(digest, reader, &count));
    return MILU_OK;
}
