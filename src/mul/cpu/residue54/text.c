/* The residue of text. A block of groups of 16 digits is one sum of products with fixed weights,
 * which stays below 2^124, so there is one division for each block. */
#include "base/digit_words.h"
#include "mul/cpu/residue54.h"

enum { GROUP_DIGITS = 16, BLOCK_GROUPS = 63, BLOCK_DIGITS = GROUP_DIGITS * BLOCK_GROUPS };
enum { PARTS_MAX = 128, PART_BLOCKS_MIN = 128 };

struct parts {
    const char *text;
    uint64_t blocks, part_blocks;
    unsigned base;
    uint64_t weight[BLOCK_GROUPS + 1]; /* of each group from the last, and then of a block */
    uint64_t *residues;                /* weighted by each part's place */
};

/* Appends up to a block of groups to the number that has the residue. */
static inline uint64_t append(uint64_t residue, const char *text, uint64_t groups,
                              const struct parts *parts, unsigned base, uint64_t *stray) {
    uint128 sum = (uint128)residue * parts->weight[groups];
    for (; groups-- > 0; text += GROUP_DIGITS)
        sum += (uint128)word_of_digits(text, GROUP_DIGITS, base, stray) * parts->weight[groups];
    return (uint64_t)(sum % RESIDUE54_PRIME);
}

static void part_task(const void *work, uint64_t index, void *scratch) {
    (void)scratch;
    const struct parts *parts = work;
    uint64_t last = word_min((index + 1) * parts->part_blocks, parts->blocks);
    uint64_t residue = 0, stray = 0;
    for (uint64_t block = index * parts->part_blocks; block < last; block++) {
        const char *text = parts->text + block * BLOCK_DIGITS;
        residue = parts->base == 16 ? append(residue, text, BLOCK_GROUPS, parts, 16, &stray)
                                    : append(residue, text, BLOCK_GROUPS, parts, 10, &stray);
    }
    uint64_t weight = residue54_power(parts->weight[BLOCK_GROUPS], parts->blocks - last);
    parts->residues[index] = stray ? RESIDUE54_UNKNOWN : residue54_multiply(residue, weight);
}

uint64_t residue54_of_text(const struct context *context, const char *text, uint64_t length,
                           unsigned base) {
    uint64_t of_part[PARTS_MAX];
    uint64_t blocks = length / BLOCK_DIGITS, head = length % BLOCK_DIGITS;
    struct parts parts = {text + head,
                          blocks,
                          word_max(ceil_div(blocks, PARTS_MAX), PART_BLOCKS_MIN),
                          base,
                          {1, residue54_power(base, GROUP_DIGITS)},
                          of_part};
    for (unsigned i = 2; i <= BLOCK_GROUPS; i++)
        parts.weight[i] = residue54_multiply(parts.weight[i / 2], parts.weight[i - i / 2]);
    uint64_t count = ceil_div(blocks, parts.part_blocks);
    tasks_run_all(context, context->threads, count, part_task, &parts);

    uint64_t stray = 0;
    uint64_t residue = word_of_digits(text, head % GROUP_DIGITS, base, &stray);
    residue =
        append(residue, text + head % GROUP_DIGITS, head / GROUP_DIGITS, &parts, base, &stray);
    residue = residue54_multiply(residue, residue54_power(parts.weight[BLOCK_GROUPS], blocks));
    for (uint64_t i = 0; i < count; i++) {
        stray |= of_part[i] == RESIDUE54_UNKNOWN;
        residue = residue54_add(residue, of_part[i]);
    }
    return stray ? RESIDUE54_UNKNOWN : residue;
}
