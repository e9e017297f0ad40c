#include "sum/cost_model.h"

#include <math.h>
#include <stddef.h>

#include "base/os/machine.h"
#include "sum/bellard.h"
#include "sum/formula/chunk.h"

/* Nanoseconds for a term, from `milu estimate METHOD` and `milu at 1e8`. NEON's are not measured:
 * they are bench/neon.py's cycles for a Neoverse N1, at 2 GHz. */
static const struct {
    double cpu[ISA_COUNT]; /* one core of a 2.0 GHz Skylake Xeon, by instruction set */
    double card;           /* an H200 */
    bool doubles;          /* whether a card's speed follows that of its doubles */
} term_costs[SUM_FORMULAS] = {
    [SUM_BELLARD] = {PER_ISA(1200, 170, 90, 160), 0.055, true},
    [SUM_LEIBNIZ] = {PER_ISA(0.6, 0.5, 0.3, 0.5), 0.00026, true},
    [SUM_MIDPOINT] = {PER_ISA(1.2, 0.8, 0.5, 1.0), 0.0005, true},
    [SUM_TRAPEZOID] = {PER_ISA(1.2, 0.8, 0.5, 1.0), 0.0005, true},
    [SUM_MONTECARLO] = {PER_ISA(9, 8.9, 5.7, 5.0), 0.0026, false},
    [SUM_HALTON] = {PER_ISA(9.9, 3.3, 2.2, 1.7), 0.0007, true},
    [SUM_INTEGRAL] = {PER_ISA(1.1, 0.5, 0.2, 0.5), 0.00025, true},
};

enum { H200_MULTIPROCESSORS = 132, H200_DOUBLE_RATIO = 2, BELLARD_INTEGER_SLOWDOWN = 4 };

/* How many of the table's terms a unit is worth. A term of Bellard's formula takes a step for each
 * bit of the exponent and each limb of the quotient, and the table's took 26. */
static double terms_in_unit(const struct sum_job *job) {
    if (job->formula != SUM_BELLARD)
        return fmin((double)job->terms,
                    job->formula == SUM_HALTON ? CHUNK_HALTON_TERMS : CHUNK_TERMS);
    return (log2((double)job->bit + 64) - 5 + (double)job->precision / BELLARD_LIMB_BITS) / 26;
}

bool cost_model_fast_doubles(const struct card *card) {
    return card->double_ratio < H200_DOUBLE_RATIO * BELLARD_INTEGER_SLOWDOWN;
}

/* Counts each core twice, since a recent one is about twice as fast as the table's, and a close
 * call should go to the CPU. */
double cost_model_cpu(const struct context *context, const struct sum_job *job) {
    double cores = 2 * fmin(context->threads, machine_cpus());
    return 1e-9 * term_costs[job->formula].cpu[context->isa] * terms_in_unit(job) / cores;
}

double cost_model_card(const struct card *card, const struct sum_job *job) {
    double seconds = 1e-9 * term_costs[job->formula].card * terms_in_unit(job);
    if (!card)
        return seconds;
    if (job->formula == SUM_BELLARD && !cost_model_fast_doubles(card))
        seconds *= BELLARD_INTEGER_SLOWDOWN;
    else if (term_costs[job->formula].doubles)
        seconds *= (double)card->double_ratio / H200_DOUBLE_RATIO;
    return seconds * H200_MULTIPROCESSORS / card->multiprocessors;
}

bool cost_model_card_could_pay(const struct context *context, const struct sum_job *job) {
    double units = (double)job->units;
    return units * cost_model_cpu(context, job) >
           CARD_START_SECONDS + units * cost_model_card(NULL, job);
}

/* Loads the driver only if the fastest card would win, and starts a card only if these would. */
enum device_kind sum_device(const struct context *context, const struct sum_job *job) {
    if (context->device.kind != DEVICE_AUTO)
        return context->device.kind;
    if (!cost_model_card_could_pay(context, job))
        return DEVICE_CPU;

    double units = (double)job->units, cpu = units * cost_model_cpu(context, job);
    struct context probe = {.device = context->device};
    struct device_choice workers;
    if (card_workers(&probe, &workers) != MILU_OK)
        return DEVICE_CPU;
    struct card card;
    double rate = 0;
    for (int i = 0; i < workers.workers; i++) {
        if (card_describe(&probe, &card, workers.index[i]) != MILU_OK)
            return DEVICE_CPU;
        rate += 1 / cost_model_card(&card, job);
    }
    if (cpu <= CARD_START_SECONDS + units / rate)
        return DEVICE_CPU;
    for (int i = cost_model_cards_to_start(&workers, job) - 1; i >= 0; i--)
        if (card_open(&probe, &card, workers.index[i]) != MILU_OK)
            return DEVICE_CPU;
    return DEVICE_GPU;
}

int cost_model_cards_to_start(const struct device_choice *workers, const struct sum_job *job) {
    return (double)job->units * cost_model_card(NULL, job) < CARD_START_SECONDS ? 1
                                                                                : workers->workers;
}
