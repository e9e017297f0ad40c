/* The four kinds of checked work. They go through an engine, so cores and cards share them. */
#include <inttypes.h>
#include <string.h>

#include "apps/stress/worker.h"
#include "base/hash61.h"
#include "bbp/bbp.h"

enum { SEED_LIMBS = 1024, POSITIONS = 1024 };

/* SplitMix64, by Steele, Lea and Flood. */
static uint64_t next_word(struct step_state *state) {
    uint64_t word = state->seed += UINT64_C(0x9e3779b97f4a7c15);
    word = (word ^ word >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    word = (word ^ word >> 27) * UINT64_C(0x94d049bb133111eb);
    return word ^ word >> 31;
}

/* Grows a random piece by doubling, so that a card does not wait for the host. */
static struct number *random_number(struct step_state *state, struct engine *engine,
                                    uint64_t limbs) {
    uint64_t piece[SEED_LIMBS], length = limbs;
    unsigned doublings = 0;
    for (; length > SEED_LIMBS; doublings++)
        length = ceil_div(length, 2);
    for (uint64_t i = 0; i < length; i++)
        piece[i] = next_word(state);
    struct number *number = number_create(engine, length);
    number_store(engine, slice_all(number), piece);
    while (doublings--) {
        struct number *half = number;
        struct addend upper = {slice_all(half), next_word(state), half->limbs};
        number = number_sum(engine, ceil_div(limbs, UINT64_C(1) << doublings),
                            addend_times(half, next_word(state)), upper);
        number_release(engine, half);
    }
    return number;
}

/* Whether a test has asked for a fault in this step. True only once. */
static bool injects(struct worker *worker, enum stress_step step) {
    if (worker->fault == FAULT_NONE || worker->faulty_step != step)
        return false;
    worker->fault = FAULT_NONE;
    return true;
}

/* digits_compute redoes a run whose check fails, so its status alone would hide the fault. */
static milu_status compute_pi(struct worker *worker) {
    struct digits_request request = worker->load.pi;
    enum fault fault = worker->fault;
    request.fault = injects(worker, STRESS_PI) ? fault : FAULT_NONE;
    struct digits_result result;
    milu_status status = digits_compute(&worker->context, &result, &request, NULL);
    for (unsigned i = 0; i < result.faults; i++)
        worker_fault(worker, "a run of pi failed its %s check", result.failed_check);
    if (status != MILU_OK)
        return status == MILU_WRONG && result.faults ? MILU_OK : status;
    if (worker->state.pi_hash && worker->state.pi_hash != result.hash61)
        worker_fault(worker, "two runs of pi gave different digits");
    worker->state.pi_hash = result.hash61;
    return MILU_OK;
}

/* The middle of each product replaces an operand, so that no two products are alike. */
static milu_status multiply(struct worker *worker) {
    struct step_state *state = &worker->state;
    struct engine *engine = state->products;
    uint64_t limbs = worker->load.operand_limbs;
    for (int i = 0; i < 2; i++)
        if (!state->operands[i])
            state->operands[i] = random_number(state, engine, limbs);
    struct number *a = state->operands[0], *b = state->operands[1];
    uint64_t expected = hash61_multiply(number_residue(engine, a), number_residue(engine, b));
    struct number *product =
        number_product(engine, PRODUCT_EXACT, slice_all(a), slice_all(b), 0, 2 * limbs);
    if (injects(worker, STRESS_PRODUCT))
        number_flip_bit(engine, product, 64 * limbs);
    if (number_residue(engine, product) != expected && engine_live(engine))
        worker_fault(worker, "a product of %" PRIu64 " limbs has the wrong residue", 2 * limbs);
    number_release(engine, a);
    state->operands[0] = b;
    state->operands[1] = number_from(engine, limbs, addend_shifted(product, -(int64_t)limbs / 2));
    number_release(engine, product);
    return engine->status;
}

/* Neighbouring positions sum different terms, and share all their digits but one. */
static milu_status extract(struct worker *worker) {
    struct step_state *state = &worker->state;
    for (bool compared = false; !compared; state->extractions++) {
        uint64_t position = worker->load.position + state->extractions % POSITIONS;
        char hex[EXTRACTED_DIGITS + 1];
        TRY(bbp_digits(&worker->context, hex, position, EXTRACTED_DIGITS));
        compared = state->hex[0] && position != worker->load.position;
        if (compared && injects(worker, STRESS_EXTRACTION))
            hex[EXTRACTED_DIGITS / 2] ^= 1;
        if (compared && memcmp(hex, state->hex + 1, EXTRACTED_DIGITS - 1) != 0) {
            worker_fault(worker, "two extractions disagree at hex position %" PRIu64, position);
            hex[0] = '\0';
        }
        memcpy(state->hex, hex, sizeof hex);
    }
    return MILU_OK;
}

static void check_slab(struct worker *worker, uint64_t index, const char *when) {
    struct step_state *state = &worker->state;
    uint64_t found = number_residue(state->memory, state->slabs[index]);
    if (found == state->slab_residues[index] || !engine_live(state->memory))
        return;
    worker_fault(worker, "memory read back wrong %s", when);
    state->slab_residues[index] = found;
    state->source_residue = number_residue(state->memory, state->source);
}

/* The memory test fills slabs, which are large numbers. Each is the source times a new word, so its
 * residue is known beforehand. It is read when it is written, and again after all the other slabs
 * have been. */
static milu_status rewrite_slab(struct worker *worker) {
    struct step_state *state = &worker->state;
    struct engine *engine = state->memory;
    uint64_t limbs = worker->load.slab_limbs, index = state->slabs_written % worker->load.slabs;
    if (!state->source) {
        state->source = random_number(state, engine, limbs - 1);
        state->source_residue = number_residue(engine, state->source);
    }
    if (state->slabs[index])
        check_slab(worker, index, "after it was left alone");
    number_release(engine, state->slabs[index]);
    uint64_t word = next_word(state);
    state->slabs[index] = number_from(engine, limbs, addend_times(state->source, word));
    state->slab_residues[index] = hash61_multiply(state->source_residue, hash61_reduce(word));
    if (injects(worker, STRESS_MEMORY))
        number_flip_bit(engine, state->slabs[index], 32 * limbs);
    check_slab(worker, index, "just after it was written");
    state->slabs_written += engine_live(engine);
    return engine->status;
}

milu_status worker_step(struct worker *worker, enum stress_step step) {
    static milu_status (*const steps[STRESS_STEPS])(struct worker *) = {compute_pi, multiply,
                                                                        extract, rewrite_slab};
    return steps[step](worker);
}
