#include "base/digit_words.h"

#include "base/tasks.h"

enum { TASK_WORDS = 1 << 13 };

struct reading {
    uint64_t *words;
    const char *end;
    uint64_t count; /* of whole words */
    unsigned base;
};

static void read_words(const void *work, uint64_t task, void *scratch) {
    (void)scratch;
    const struct reading in = *(const struct reading *)work;
    uint64_t last = word_min((task + 1) * TASK_WORDS, in.count);
    uint64_t stray = 0;
    for (uint64_t i = task * TASK_WORDS; i < last; i++)
        in.words[i] = in.base == 16
                          ? word_of_digits(in.end - 16 * (i + 1), 16, 16, &stray)
                          : word_of_digits(in.end - WORD_DIGITS * (i + 1), WORD_DIGITS, 10, &stray);
}

void words_from_text(const struct context *context, uint64_t *words, const char *text,
                     uint64_t length, unsigned base) {
    uint64_t digits = base == 16 ? 16 : WORD_DIGITS;
    uint64_t whole = length / digits;
    if (length % digits)
        words[whole] = word_of_digits(text, length % digits, base, &(uint64_t){0});
    tasks_run_all(context, context->threads, ceil_div(whole, TASK_WORDS), read_words,
                  &(struct reading){words, text + length, whole, base});
}

/* Spreads 32 bits over eight bytes, the most significant first. */
static uint64_t eight_hex_digits(uint64_t value) {
    uint64_t halves = value >> 16 | (value & 0xffff) << 32;
    uint64_t pairs = (halves >> 8 | halves << 16) & 0x00ff00ff00ff00ff;
    uint64_t digits = (pairs >> 4 | pairs << 8) & EACH_BYTE(0x0f);
    uint64_t letters = (digits + EACH_BYTE(6)) >> 4 & EACH_BYTE(1);
    return digits + EACH_BYTE('0') + letters * ('a' - '0' - 10);
}

struct spelling {
    char *text;
    const uint64_t *words;
    uint64_t count;
};

static void spell_words(const void *work, uint64_t task, void *scratch) {
    (void)scratch;
    const struct spelling out = *(const struct spelling *)work;
    uint64_t last = word_min((task + 1) * TASK_WORDS, out.count);
    for (uint64_t i = task * TASK_WORDS; i < last; i++) {
        uint64_t word = out.words[out.count - 1 - i];
        uint64_t bytes[] = {eight_hex_digits(word >> 32), eight_hex_digits(word & UINT32_MAX)};
        memcpy(out.text + 16 * i, bytes, sizeof bytes);
    }
}

void words_to_hex(const struct context *context, char *text, const uint64_t *words,
                  uint64_t count) {
    tasks_run_all(context, context->threads, ceil_div(count, TASK_WORDS), spell_words,
                  &(struct spelling){text, words, count});
}
