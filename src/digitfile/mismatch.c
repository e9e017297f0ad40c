#include "digitfile/mismatch.h"

#include <string.h>

#include "base/word.h"
#include "digitfile/digit.h"

enum { EVIDENCE_DIGITS = 4 };

static const struct {
    const char *name, *reason;
} kinds[] = {
    [MISMATCH_CHANGED] = {"changed", "one digit was changed"},
    [MISMATCH_SEVERAL] = {"several", "it is not the only one"},
    [MISMATCH_DROPPED] = {"dropped", "a digit was dropped"},
    [MISMATCH_ADDED] = {"added", "a digit was added"},
    [MISMATCH_ROUNDED] = {"rounded",
                          "it looks like rounding of the last digit, and milu truncates"},
    [MISMATCH_TAIL] = {"tail", "it is among the last few, as when a program lacks guard digits"},
    [MISMATCH_OTHER] = {"other", "the digits after it differ too"},
};

const char *mismatch_kind_name(enum mismatch_kind kind) {
    return kinds[kind].name;
}

const char *mismatch_kind_reason(enum mismatch_kind kind) {
    return kinds[kind].reason;
}

void mismatch_extend(struct mismatch *mismatch, const char *digits, uint64_t count) {
    size_t known = strlen(mismatch->expected);
    if (mismatch->position)
        memcpy(mismatch->expected + known, digits, word_min(count, MISMATCH_AFTER - known));
}

static size_t count_differences(const char *a, const char *b, size_t length) {
    size_t differences = 0;
    if (memcmp(a, b, length) != 0)
        for (size_t i = 0; i < length; i++)
            differences += a[i] != b[i];
    return differences;
}

milu_status mismatch_compare(struct mismatch *mismatch, struct reader *reader, const char *digits,
                             uint64_t position, uint64_t count) {
    mismatch_extend(mismatch, digits, count);
    for (uint64_t done = 0; done < count;) {
        TRY(reader_seek(reader, position + done));
        if (position + done > reader_reach(reader))
            break;
        const char *found = reader->digits + (position + done - 1 - reader->before);
        size_t length = word_min(count - done, reader_reach(reader) - (position + done) + 1);
        mismatch->compared += length;
        mismatch->wrong += count_differences(digits + done, found, length);
        if (mismatch->wrong && !mismatch->position) {
            uint64_t first = done;
            while (digits[first] == found[first - done])
                first++;
            mismatch->position = position + first;
            mismatch_extend(mismatch, digits + first, count - first);
        }
        done += length;
    }
    return MILU_OK;
}

static bool goes_on_alike(const char *found, const char *expected) {
    size_t length = word_min(strlen(found), strlen(expected));
    return length >= EVIDENCE_DIGITS && memcmp(found, expected, length) == 0;
}

/* Rounding up carries through nines: 4999|9 becomes 5000, or just 5. */
static bool is_rounded(const char *found, const char *expected, unsigned base) {
    size_t length = strlen(found);
    if (length >= strlen(expected) || digit_value(*found) != digit_value(*expected) + 1)
        return false;
    for (size_t i = 1; i < length; i++)
        if (found[i] != '0' || digit_value(expected[i]) != base - 1)
            return false;
    return digit_value(expected[length]) >= base / 2;
}

static enum mismatch_kind classify(const struct mismatch *mismatch, unsigned base) {
    const char *found = mismatch->found, *expected = mismatch->expected;
    if (is_rounded(found, expected, base))
        return MISMATCH_ROUNDED;
    if (goes_on_alike(found + 1, expected + 1))
        return mismatch->wrong > 1 ? MISMATCH_SEVERAL : MISMATCH_CHANGED;
    if (goes_on_alike(found, expected + 1))
        return MISMATCH_DROPPED;
    if (goes_on_alike(found + 1, expected))
        return MISMATCH_ADDED;
    return strlen(found) < MISMATCH_AFTER ? MISMATCH_TAIL : MISMATCH_OTHER;
}

milu_status mismatch_explain(struct mismatch *mismatch, struct reader *reader) {
    uint64_t position = mismatch->position;
    size_t before = word_min(position - 1, MISMATCH_BEFORE);
    size_t copied;
    TRY(reader_copy(reader, mismatch->before, &copied, position - before, before));
    TRY(reader_copy(reader, mismatch->found, &copied, position, MISMATCH_AFTER));
    TRY(reader_locate(reader, &mismatch->location, position));
    mismatch->kind = classify(mismatch, reader->base);
    return MILU_OK;
}
