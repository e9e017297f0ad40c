#include "run/checked_output.h"

#include <string.h>

#include "arith/to_digits.h"
#include "base/hash61.h"
#include "base/tasks.h"
#include "engine/team.h"

/* A piece is hashed and then written while it is still in cache. */
enum { PARTS_MAX = 768, PARTS_PER_THREAD = 32, PART_DIGITS = 1 << 16 };

struct hashed_output {
    struct run *run;
    const struct digit_sink *sink; /* may be NULL */
    bool *emitted;
    unsigned base;
    uint64_t digits, expected; /* the count and the hash of them all */
    uint64_t count, hash;      /* of those so far */
    char *last_digits;
};

struct part_hash {
    uint64_t hash; /* weighted by the part's place in the piece */
    bool clean;    /* every byte was a digit */
};

struct piece {
    const char *digits;
    uint64_t count;
    unsigned base;
    struct part_hash *parts;
};

static void hash_part(const void *work, uint64_t part, void *scratch) {
    (void)scratch;
    const struct piece *piece = work;
    uint64_t first = part * PART_DIGITS, length = word_min(PART_DIGITS, piece->count - first);
    uint64_t hash = 0;
    bool clean = hash61_append(&hash, piece->digits + first, length, piece->base);
    uint64_t weight = hash61_power(piece->base, piece->count - first - length);
    piece->parts[part] = (struct part_hash){hash61_multiply(hash, weight), clean};
}

static bool append(struct hashed_output *output, const char *digits, uint64_t count) {
    const struct context *context = output->run->context;
    unsigned base = output->base;
    uint64_t part_count = ceil_div(count, PART_DIGITS);
    struct part_hash parts[PARTS_MAX];
    tasks_run_all(context, context->threads, part_count, hash_part,
                  &(struct piece){digits, count, base, parts});
    bool clean = true;
    output->hash = hash61_multiply(output->hash, hash61_power(base, count));
    for (uint64_t part = 0; part < part_count; part++) {
        output->hash = hash61_add(output->hash, parts[part].hash);
        clean &= parts[part].clean;
    }
    output->count += count;
    return clean;
}

static void remember_last(char *last, const char *digits, uint64_t count) {
    uint64_t fresh = word_min(count, LAST_DIGITS);
    uint64_t known = strlen(last);
    uint64_t kept = word_min(known, LAST_DIGITS - fresh);
    memmove(last, last + known - kept, kept);
    memcpy(last + kept, digits + count - fresh, fresh);
    last[kept + fresh] = '\0';
}

/* The conversion goes on to its end, so that ranks stay in step, but the sink gets no more. */
static milu_status spoil(struct run *run) {
    checker_insist(&run->checker, false);
    run_switch(run, PHASE_CONVERT);
    return MILU_OK;
}

static milu_status put_piece(struct hashed_output *output, char *digits, uint64_t count) {
    struct run *run = output->run;
    if (checker_injects(&run->checker, FAULT_WRITE))
        digits[count / 2] ^= 1;
    run_switch(run, PHASE_CHECK);
    bool clean = append(output, digits, count);
    bool last = output->count == output->digits;
    if (!run->request->unchecked && (!clean || (last && output->hash != output->expected)))
        return spoil(run);
    remember_last(output->last_digits, digits, count);
    run_switch(run, PHASE_WRITE);
    if (output->sink) {
        *output->emitted = true;
        milu_status status = output->sink->put(output->sink->self, digits, count, output->hash);
        TRY(status == MILU_WRONG ? spoil(run) : status);
    }
    run_switch(run, PHASE_CONVERT);
    return context_poll(run->context);
}

static milu_status put(void *self, char *digits, uint64_t count) {
    struct hashed_output *output = self;
    uint64_t parts =
        word_min(PARTS_MAX, PARTS_PER_THREAD * (uint64_t)output->run->context->threads);
    count = word_min(count, output->digits - output->count);
    for (uint64_t done = 0; done < count && !output->run->checker.log.spoiled;
         done += parts * PART_DIGITS)
        TRY(put_piece(output, digits + done, word_min(parts * PART_DIGITS, count - done)));
    return MILU_OK;
}

static void report(void *self, double done) {
    const struct hashed_output *output = self;
    run_report(output->run, done);
}

/* Hex digits beside decimals take no time to speak of. */
static void report_start(void *self, double done) {
    (void)done;
    report(self, 0);
}

/* The sink writes the integer part itself. The expected hash includes X's, so it tests that too. */
static void begin(struct hashed_output *output) {
    output->hash = hash61_reduce(output->run->request->constant->integer_part);
    output->last_digits[0] = '\0';
    checker_enter(&output->run->checker, CHECK_OUTPUT, output->base);
}

static milu_status end(const struct hashed_output *output, uint64_t *hash) {
    struct checker *checker = &output->run->checker;
    struct engine *engine = checker->engine;
    TRY(engine_wait(engine));
    /* The hash is compared at the last digit, so that must have come. */
    checker_insist(checker, !engine_leads(engine) || output->count == output->digits);
    engine_broadcast(engine, &checker->log, sizeof checker->log, 0);
    *hash = output->hash;
    return checker_status(checker);
}

milu_status checked_output(struct run *run, struct number *x, struct expected_hash expected) {
    const struct digits_request *request = run->request;
    struct engine *engine = run->workplace.engine;
    struct hashed_output output = {.run = run,
                                   .sink = run->sink,
                                   .emitted = &run->emitted,
                                   .base = request->base,
                                   .digits = request->digits,
                                   .expected = expected.hash,
                                   .last_digits = run->result->last_digits};
    begin(&output);
    if (checker_injects(&run->checker, FAULT_CONVERT))
        number_flip_bit(engine, x, 64 * run->limbs - 1 - request->digits);
    to_digits(engine,
              &(struct digit_order){
                  output.digits, output.base, expected.past_half, {put, &output}, report},
              x);
    return end(&output, &run->result->hash61);
}

milu_status checked_hex_output(struct run *run, struct number *x, struct expected_hash expected) {
    if (run->has_all_hex) {
        checker_enter(&run->checker, CHECK_OUTPUT, 16);
        checker_insist(&run->checker,
                       engine_all(run->checker.engine, expected.hash == run->hex_hash));
        return checker_status(&run->checker);
    }
    struct hashed_output output = {.run = run,
                                   .sink = run->request->hex_sink,
                                   .emitted = &run->emitted_hex,
                                   .base = 16,
                                   .digits = digits_hex_count(run->request->digits),
                                   .expected = expected.hash,
                                   .last_digits = run->result->hex_last_digits};
    begin(&output);
    to_hex_digits(run->workplace.engine,
                  &(struct digit_order){
                      output.digits, output.base, expected.past_half, {put, &output}, report_start},
                  x);
    TRY(end(&output, &run->result->hex_hash61));
    run->has_all_hex = engine_live(run->checker.engine);
    run->hex_hash = expected.hash;
    return MILU_OK;
}
