#include "apps/stress/worker.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/card.h"
#include "base/os/clock.h"
#include "base/os/machine.h"
#include "base/run_clock.h"

enum { VISITS_A_SECOND = 10 };

/* Each later step is repeated for this many times as long as pi took. A run of pi leaves a card
 * waiting while the host allocates and hashes, so there it gets a small part of the round. */
static const double core_stretch = 1, card_stretch = 10;

static const double digits_per_limb = 19.265919722494797;

void worker_fault(struct worker *worker, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    mutex_lock(&worker->lock);
    if (worker->tally.faults++ == 0) {
        worker->tally.first_fault_seconds = run_clock_seconds() - worker->started;
        vsnprintf(worker->tally.problem, sizeof worker->tally.problem, format, arguments);
    }
    mutex_unlock(&worker->lock);
    va_end(arguments);
}

/* Binds the calling thread to one CPU. Returns an errno. */
static int pin(int cpu) {
    struct cpu_mask mask = {0};
    cpu_mask_add(&mask, cpu);
    return machine_bind(&mask);
}

static void continue_tour(struct worker *worker) {
    uint64_t visit = (uint64_t)(clock_seconds() * VISITS_A_SECOND) + (uint64_t)worker->tour_offset;
    int cpu = worker->tour[visit % (uint64_t)worker->tour_length].tally.index;
    if (cpu != worker->visiting && pin(cpu) == 0)
        worker->visiting = cpu;
}

static milu_status bind_to_device(struct worker *worker) {
    int index = worker->tally.index;
    if (worker->tally.device == DEVICE_GPU)
        return card_open(&worker->context, &(struct card){0}, index);
    int error = pin(index);
    if (error)
        return context_fail(&worker->context, MILU_DEVICE, "cannot pin a thread to it: %s",
                            strerror(error));
    if (worker->yields)
        thread_lower_priority();
    return MILU_OK;
}

struct timing {
    double calls, seconds;
};

static milu_status repeat(struct worker *worker, struct timing *timing, enum stress_step step,
                          double seconds) {
    double started = run_clock_seconds();
    *timing = (struct timing){0};
    do {
        TRY(context_poll(&worker->context));
        if (worker->tour)
            continue_tour(worker);
        TRY(worker_step(worker, step));
        timing->calls++;
        timing->seconds = run_clock_seconds() - started;
    } while (timing->seconds < seconds);
    return MILU_OK;
}

static milu_status run_round(struct worker *worker, struct timing *all_products) {
    const struct load *load = &worker->load;
    struct stress_tally *tally = &worker->tally;
    struct timing timings[STRESS_STEPS];
    TRY(repeat(worker, &timings[STRESS_PI], STRESS_PI, 0));
    double stretch = tally->device == DEVICE_GPU ? card_stretch : core_stretch;
    double seconds = fmin(stretch * timings[STRESS_PI].seconds, load->step_seconds);
    for (enum stress_step step = STRESS_PI + 1; step < STRESS_STEPS; step++)
        TRY(repeat(worker, &timings[step], step, seconds));

    double digits = 2 * digits_per_limb * (double)load->operand_limbs;
    all_products->calls += timings[STRESS_PRODUCT].calls;
    all_products->seconds += timings[STRESS_PRODUCT].seconds;
    mutex_lock(&worker->lock);
    tally->rounds++;
    tally->rate = digits * timings[STRESS_PRODUCT].calls / timings[STRESS_PRODUCT].seconds;
    tally->mean_rate = digits * all_products->calls / all_products->seconds;
    tally->memory_bytes = word_min(worker->state.slabs_written, load->slabs) * load->slab_limbs * 8;
    mutex_unlock(&worker->lock);
    return MILU_OK;
}

milu_status worker_open(struct worker *worker) {
    struct load *load = &worker->load;
    load->product_setup.context = load->memory_setup.context = &worker->context;
    TRY(load->backend->open(&worker->state.products, &load->product_setup));
    return load->backend->open(&worker->state.memory, &load->memory_setup);
}

void worker_close(struct worker *worker) {
    engine_close(worker->state.products);
    engine_close(worker->state.memory);
}

static milu_status work(struct worker *worker) {
    TRY(bind_to_device(worker));
    TRY(worker_open(worker));
    struct timing all_products = {0};
    /* The first product also makes the operands, so it is kept out of the rate. */
    TRY(worker_step(worker, STRESS_PRODUCT));
    for (;;)
        TRY(run_round(worker, &all_products));
}

void *worker_main(void *self) {
    struct worker *worker = self;
    milu_status status = work(worker);
    if (status != MILU_CANCELLED) {
        mutex_lock(&worker->lock);
        worker->tally.status = status;
        if (worker->tally.faults == 0)
            snprintf(worker->tally.problem, sizeof worker->tally.problem, "%.255s",
                     worker->context.message);
        mutex_unlock(&worker->lock);
    }
    worker_close(worker);
    return NULL;
}
