#include "base/linear.h"

#include <string.h>

#include "base/gmp_guarded.h"
#include "base/hash61.h"
#include "base/os/mapping.h"
#include "base/tasks.h"

enum {
    PIECES_MAX = 1024,
    PIECE_LIMBS = 1 << 15, /* from which a thread's share is cut up, in case another comes late */
    THREAD_PIECES_MAX = 4,
    MOVE_BYTES_PER_THREAD = 1 << 18,
    PAGE_BYTES_MIN = 4 << 10
};

static uint64_t pieces_for(uint64_t limbs, int threads) {
    uint64_t all = word_min((uint64_t)threads, PIECES_MAX);
    uint64_t each = word_min(limbs / all / PIECE_LIMBS, THREAD_PIECES_MAX);
    return threads == 1 ? 1 : all * word_max(1, word_min(each, PIECES_MAX / all));
}

static uint64_t piece_start(uint64_t count, uint64_t piece, uint64_t pieces) {
    return count * piece / pieces;
}

/* Adds or subtracts a word at the lowest limb, and returns what is left over at the top. */
static uint64_t propagate(uint64_t *limbs, uint64_t count, uint64_t carry, bool subtract) {
    for (uint64_t i = 0; i < count && carry; i++)
        carry = (bool)(subtract ? __builtin_sub_overflow(limbs[i], carry, &limbs[i])
                                : __builtin_add_overflow(limbs[i], carry, &limbs[i]));
    return carry;
}

enum pass { PASS_ASSIGN, PASS_ADD, PASS_SUBTRACT };

static uint64_t pass_by_gmp(enum pass pass, uint64_t *to, const uint64_t *from, uint64_t count,
                            uint64_t word) {
    if (pass == PASS_ASSIGN)
        return mpn_mul_1(to, from, gmp_length(count), word);
    if (pass == PASS_ADD)
        return word == 1 ? mpn_add_n(to, to, from, gmp_length(count))
                         : mpn_addmul_1(to, from, gmp_length(count), word);
    return word == 1 ? mpn_sub_n(to, to, from, gmp_length(count))
                     : mpn_submul_1(to, from, gmp_length(count), word);
}

/* Assigns, adds or subtracts from * word, in stretches that GMP can count. Returns the carry or
 * borrow. */
static uint64_t run_pass(enum pass pass, uint64_t *to, const uint64_t *from, uint64_t count,
                         uint64_t word) {
    uint64_t carry = 0;
    for (uint64_t done = 0; done < count; done += gmp_length_max) {
        uint64_t stretch = word_min(count - done, gmp_length_max);
        uint64_t out = pass_by_gmp(pass, to + done, from + done, stretch, word);
        carry = out + propagate(to + done, stretch, carry, pass == PASS_SUBTRACT);
    }
    return carry;
}

/* Adds or subtracts the limbs of a term that fall in result[first, last), and returns the carry or
 * borrow out of that range. */
static uint64_t accumulate(uint64_t *result, uint64_t first, uint64_t last, struct linear_term term,
                           bool subtract) {
    uint64_t low = word_max(first, term.shift);
    uint64_t high = word_min(last, term.shift + term.count);
    if (low >= high)
        return 0;
    uint64_t carry = run_pass(subtract ? PASS_SUBTRACT : PASS_ADD, result + low,
                              term.limbs + (low - term.shift), high - low, term.word);
    return propagate(result + high, last - high, carry, subtract);
}

uint64_t linear_add(uint64_t *result, uint64_t count, struct linear_term term) {
    return accumulate(result, 0, count, term, false);
}

uint64_t linear_subtract(uint64_t *result, uint64_t count, struct linear_term term) {
    return accumulate(result, 0, count, term, true);
}

/* The same for a term that replaces the range. */
static uint64_t assign(uint64_t *result, uint64_t first, uint64_t last, struct linear_term term) {
    uint64_t low = word_min(word_max(first, term.shift), last);
    uint64_t high = word_max(word_min(last, term.shift + term.count), low);
    uint64_t carry = 0;
    if (low < high && term.word != 1)
        carry = run_pass(PASS_ASSIGN, result + low, term.limbs + (low - term.shift), high - low,
                         term.word);
    else if (low < high && term.limbs != result)
        memcpy(result + low, term.limbs + (low - term.shift), (high - low) * sizeof *result);
    memset(result + first, 0, (low - first) * sizeof *result);
    if (high == last)
        return carry;
    memset(result + high, 0, (last - high) * sizeof *result);
    result[high] = carry;
    return 0;
}

struct combination {
    uint64_t *result;
    uint64_t count, pieces;
    struct linear_term a, b;
    bool subtract;
    uint64_t (*carries)[2]; /* out of each piece, from a and from b */
};

static void combine_piece(const void *work, uint64_t piece, void *scratch) {
    (void)scratch;
    const struct combination *sum = work;
    uint64_t first = piece_start(sum->count, piece, sum->pieces);
    uint64_t last = piece_start(sum->count, piece + 1, sum->pieces);
    sum->carries[piece][0] = assign(sum->result, first, last, sum->a);
    sum->carries[piece][1] = accumulate(sum->result, first, last, sum->b, sum->subtract);
}

void linear_combine(const struct context *context, uint64_t *result, uint64_t count,
                    struct linear_term a, struct linear_term b, bool subtract, int threads) {
    uint64_t pieces = pieces_for(count, threads);
    uint64_t carries[PIECES_MAX][2];
    tasks_run_all(context, threads, pieces, combine_piece,
                  &(struct combination){result, count, pieces, a, b, subtract, carries});
    for (uint64_t piece = 1; piece < pieces; piece++)
        for (int side = 0; side < 2; side++) {
            struct linear_term carry = {&carries[piece - 1][side], 1, 1,
                                        piece_start(count, piece, pieces)};
            if (*carry.limbs)
                accumulate(result, 0, count, carry, side && subtract);
        }
}

struct hashing {
    const uint64_t *limbs;
    uint64_t count, pieces;
    uint64_t *parts;
};

static void hash_piece(const void *work, uint64_t piece, void *scratch) {
    (void)scratch;
    const struct hashing *hashing = work;
    uint64_t first = piece_start(hashing->count, piece, hashing->pieces);
    uint64_t last = piece_start(hashing->count, piece + 1, hashing->pieces);
    hashing->parts[piece] =
        hash61_shift(hash61_limbs(hashing->limbs + first, last - first), 64 * first);
}

uint64_t linear_residue(const struct context *context, const uint64_t *limbs, uint64_t count,
                        int threads) {
    uint64_t pieces = pieces_for(count, threads);
    uint64_t parts[PIECES_MAX];
    tasks_run_all(context, threads, pieces, hash_piece,
                  &(struct hashing){limbs, count, pieces, parts});
    uint64_t residue = 0;
    for (uint64_t piece = 0; piece < pieces; piece++)
        residue = hash61_add(residue, parts[piece]);
    return residue;
}

struct copy {
    char *to;
    const char *from;
    uint64_t bytes, pieces;
};

static void copy_piece(const void *work, uint64_t piece, void *scratch) {
    (void)scratch;
    const struct copy *copy = work;
    uint64_t first = piece_start(copy->bytes, piece, copy->pieces);
    uint64_t last = piece_start(copy->bytes, piece + 1, copy->pieces);
    memcpy(copy->to + first, copy->from + first, last - first);
}

void linear_copy(const struct context *context, void *to, const void *from, uint64_t bytes,
                 int threads) {
    uint64_t pieces = word_min((uint64_t)threads, bytes / MOVE_BYTES_PER_THREAD);
    if (pieces < 2)
        memcpy(to, from, bytes);
    else
        tasks_run_all(context, threads, pieces, copy_piece,
                      &(struct copy){to, from, bytes, pieces});
}

void linear_copy_strided(const struct context *context, struct strided_copy copy) {
    for (uint64_t i = 0; i < copy.runs; i++) {
        struct strided_copy run = strided_copy_run(copy, i);
        linear_copy(context, run.to, run.from, run.bytes, context->threads);
    }
}

struct move {
    char *to;
    uint64_t distance, bytes, columns;
};

static void move_column(const void *work, uint64_t column, void *scratch) {
    (void)scratch;
    const struct move *move = work;
    uint64_t first = piece_start(move->distance, column, move->columns);
    uint64_t width = piece_start(move->distance, column + 1, move->columns) - first;
    for (uint64_t at = first; at < move->bytes; at += move->distance)
        memcpy(move->to + at, move->to + at + move->distance, word_min(width, move->bytes - at));
}

/* In rows as long as the distance, every byte moves up one row in its own column. So threads that
 * take different columns never meet. */
void linear_move(const struct context *context, char *to, const char *from, uint64_t bytes,
                 int threads) {
    uint64_t distance = (uint64_t)(from - to);
    uint64_t columns = word_min(word_min((uint64_t)threads, distance / PAGE_BYTES_MIN),
                                bytes / MOVE_BYTES_PER_THREAD);
    if (distance >= bytes)
        linear_copy(context, to, from, bytes, threads);
    else if (columns < 2)
        memmove(to, from, bytes);
    else
        tasks_run_all(context, threads, columns, move_column,
                      &(struct move){to, distance, bytes, columns});
}

struct pages {
    char *start;
    uint64_t bytes;
    uint64_t skew; /* from the start of a huge page */
};

static void touch_huge_page(const void *work, uint64_t index, void *scratch) {
    (void)scratch;
    const struct pages *pages = work;
    uint64_t end = word_min(pages->bytes, (index + 1) * HUGE_PAGE_BYTES - pages->skew);
    for (uint64_t at = sub_saturating(index * HUGE_PAGE_BYTES, pages->skew); at < end;
         at += PAGE_BYTES_MIN)
        pages->start[at] = 0;
}

void linear_touch(const struct context *context, void *memory, uint64_t bytes) {
    struct pages pages = {memory, bytes, (uintptr_t)memory % HUGE_PAGE_BYTES};
    tasks_run(&(struct workers){.context = context, .threads = context->threads},
              ceil_div(bytes, HUGE_PAGE_BYTES) + 1, touch_huge_page, &pages);
}
