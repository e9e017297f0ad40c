/* The steps of mul/four_step.h on a card: the transfers around the kernels of mul/gpu/four_step.h.
 * Each step has several primes or rows to do, and copies one while it computes another. */
#include "engine/gpu/four_step.h"

#include "base/gmp_guarded.h"
#include "engine/gpu/state.h"
#include "mul/gpu/four_step.h"

/* Rows that cross the bus wait in two sets of buffers. */
static uint64_t convolve_bytes(const struct gpu *gpu, const struct four_step_layout *layout) {
    uint64_t buffers = UINT64_C(2) * (layout->shape.operands + layout->shape.results);
    return buffers * area_bytes(layout->columns * sizeof(uint32_t)) +
           gpu_row_bytes(&gpu->multiplier, layout);
}

static uint64_t device_bytes(const struct gpu *gpu, const struct four_step_layout *layout) {
    return word_round_up(
        word_max(convolve_bytes(gpu, layout), gpu_panel_bytes(layout, layout->width)),
        ARENA_ALIGNMENT);
}

static bool arrange(struct four_step_layout *layout, void *state, const struct product_shape *shape,
                    unsigned levels) {
    const struct gpu *gpu = state;
    return gpu_four_step_arrange(layout, &gpu->multiplier, shape, levels);
}

/* The host's workspace holds what the runs of a panel carry out. */
static bool measure(struct four_step_layout *layout, void *state) {
    const struct gpu *gpu = state;
    layout->workspace_bytes = layout->rows * sizeof(struct four_step_carry);
    layout->device_bytes = device_bytes(gpu, layout);
    return gpu_four_step_has_twiddles(layout, &gpu->multiplier) &&
           gpu_panel_is_possible(layout, layout->width);
}

static bool fits(struct four_step_layout *layout, struct gpu *gpu, uint64_t memory) {
    return measure(layout, gpu) && layout->device_bytes <= gpu->engine.setup.capacity &&
           layout->workspace_bytes + layout->buffers * four_step_buffer_bytes(layout) <= memory;
}

/* Takes the fewest rows that fit, and then the widest panels, found bit by bit. */
static bool plan(struct four_step_layout *layout, void *state, const struct product_shape *shape,
                 int threads, unsigned buffers, uint64_t memory) {
    struct gpu *gpu = state;
    for (unsigned levels = 1; levels <= ORDER_MAX; levels++) {
        if (!gpu_four_step_arrange(layout, &gpu->multiplier, shape, levels))
            continue;
        layout->threads = threads;
        layout->buffers = buffers;
        if (!fits(layout, gpu, memory))
            continue;
        for (uint64_t step = UINT64_C(1) << 30; step >= layout->grain; step /= 2) {
            struct four_step_layout wider = *layout;
            wider.width += step;
            if (wider.width <= wider.columns && fits(&wider, gpu, memory))
                *layout = wider;
        }
        return true;
    }
    return false;
}

static milu_status mark(struct gpu *gpu) {
    return gpu->table->mark(gpu->queue);
}

/* The caller's buffers may be on the card too. */
static bool is_on_card(const struct gpu *gpu, const void *memory) {
    return (uintptr_t)memory - (uintptr_t)gpu->queue->memory < gpu->engine.setup.capacity;
}

struct strided_bytes {
    const void *start;
    uint64_t pitch;
};

static milu_status transfer_rows(struct gpu *gpu, enum bus_direction direction,
                                 struct strided_bytes card, struct strided_bytes host,
                                 uint64_t rows, uint64_t bytes) {
    struct strided_bytes to = direction == BUS_TO_CARD ? card : host;
    struct strided_bytes from = direction == BUS_TO_CARD ? host : card;
    if (is_on_card(gpu, host.start))
        return gpu->table->copy(
            gpu->queue,
            (struct strided_copy){(void *)to.start, from.start, bytes, rows, to.pitch, from.pitch});
    for (uint64_t row = 0; row < rows; row++)
        TRY(bus_transfer(&gpu->bus,
                         (struct transfer){direction, (char *)card.start + row * card.pitch,
                                           (char *)host.start + row * host.pitch, bytes}));
    return MILU_OK;
}

static milu_status transfer_elements(struct gpu *gpu, enum bus_direction direction,
                                     const struct gpu_panel *panel,
                                     struct four_step_elements elements, unsigned prime) {
    return transfer_rows(
        gpu, direction,
        (struct strided_bytes){gpu_panel_words(panel, prime), panel->pitch * sizeof(uint32_t)},
        (struct strided_bytes){elements.start, elements.pitch * sizeof(uint32_t)},
        panel->layout->rows, panel->width * sizeof(uint32_t));
}

static milu_status transfer_runs(struct gpu *gpu, enum bus_direction direction,
                                 const struct gpu_panel *panel, const uint64_t *limbs,
                                 uint64_t runs) {
    uint64_t bytes = panel->width * sizeof *limbs;
    return transfer_rows(gpu, direction,
                         (struct strided_bytes){panel->limbs, panel->pitch * sizeof *limbs},
                         (struct strided_bytes){limbs, bytes}, runs, bytes);
}

static milu_status begin_step(struct area *area, const struct four_step_call *call) {
    TRY(context_poll(call->context));
    TRY(gpu_reserve(call->state, area, call->layout->device_bytes));
    return mark(call->state);
}

static milu_status forward(const struct four_step_call *call,
                           const struct four_step_elements elements[], const uint64_t *limbs,
                           uint64_t runs, struct four_step_panel place, unsigned first,
                           unsigned last) {
    struct gpu *gpu = call->state;
    struct area area;
    TRY(begin_step(&area, call));
    struct gpu_panel panel = gpu_panel_in(area, call->layout, place.width);
    TRY(transfer_runs(gpu, BUS_TO_CARD, &panel, limbs, runs));
    TRY(bus_wait(&gpu->bus));
    for (unsigned prime = first; prime < last; prime++) {
        TRY(gpu_panel_forward(&gpu->multiplier, &panel, runs, prime));
        TRY(mark(gpu));
        TRY(transfer_elements(gpu, BUS_TO_HOST, &panel, elements[prime], prime));
    }
    return bus_wait(&gpu->bus);
}

static milu_status backward(const struct four_step_call *call, uint64_t *limbs,
                            struct four_step_carry carries[],
                            const struct four_step_elements elements[],
                            struct four_step_panel place) {
    struct gpu *gpu = call->state;
    const struct four_step_layout *layout = call->layout;
    struct area area;
    TRY(begin_step(&area, call));
    struct gpu_panel panel = gpu_panel_in(area, layout, place.width);
    for (unsigned prime = 0; prime < layout->primes; prime++) {
        TRY(transfer_elements(gpu, BUS_TO_CARD, &panel, elements[prime], prime));
        TRY(bus_wait(&gpu->bus));
        TRY(gpu_panel_backward(&gpu->multiplier, &panel, prime));
    }
    TRY(gpu_panel_carry(&gpu->multiplier, &panel));
    TRY(mark(gpu));
    struct four_step_carry *out = call->workspace;
    TRY(transfer_runs(gpu, BUS_TO_HOST, &panel, limbs, layout->rows));
    TRY(gpu->table->copy(gpu->queue, (struct strided_copy){out, panel.limbs + panel.width,
                                                           sizeof *out, layout->rows, sizeof *out,
                                                           panel.pitch * sizeof *limbs}));
    TRY(bus_wait(&gpu->bus));
    TRY(gpu->table->wait(gpu->queue));
    for (uint64_t row = 0; row < layout->rows; row++) {
        uint64_t *run = limbs + row * panel.width;
        uint64_t bit = 0;
        if (!mpn_zero_p(carries[row].limb, FOUR_STEP_CARRY_LIMBS))
            bit = mpn_add(run, run, gmp_length(panel.width), carries[row].limb,
                          FOUR_STEP_CARRY_LIMBS);
        mpn_add_1(carries[row].limb, out[row].limb, FOUR_STEP_CARRY_LIMBS, bit);
    }
    return MILU_OK;
}

/* Operands go to the card, and results come back. */
static milu_status transfer_row(const struct four_step_call *call, enum bus_direction direction,
                                uint32_t *const card[], void *const rows[], uint64_t row) {
    struct gpu *gpu = call->state;
    const struct product_shape *shape = &call->layout->shape;
    uint64_t bytes = call->layout->columns * sizeof(uint32_t);
    for (unsigned i = 0; i < (direction == BUS_TO_CARD ? shape->operands : shape->results); i++)
        TRY(bus_transfer(&gpu->bus, (struct transfer){direction, card[i],
                                                      (char *)rows[i] + row * bytes, bytes}));
    return MILU_OK;
}

static milu_status convolve_in_place(const struct four_step_call *call, void *const rows[],
                                     uint64_t row, uint64_t count, unsigned prime,
                                     struct area area) {
    const struct gpu *gpu = call->state;
    const struct product_shape *shape = &call->layout->shape;
    for (uint64_t done = 0; done < count; done++) {
        struct gpu_row set;
        for (unsigned i = 0; i < shape->operands; i++)
            set.operand[i] = (uint32_t *)rows[i] + done * call->layout->columns;
        for (unsigned i = 0; i < shape->results; i++)
            set.result[i] = (uint32_t *)rows[i] + done * call->layout->columns;
        TRY(gpu_row_convolve(&gpu->multiplier, call->layout, &set, row + done, prime, area));
    }
    return MILU_OK;
}

/* From the host, in each turn one row arrives, the one before it is convolved, and the one before
 * that leaves. */
static milu_status convolve(const struct four_step_call *call, void *const rows[], uint64_t row,
                            uint64_t count, unsigned prime) {
    struct gpu *gpu = call->state;
    const struct four_step_layout *layout = call->layout;
    struct area area;
    TRY(begin_step(&area, call));
    if (is_on_card(gpu, rows[0]))
        return convolve_in_place(call, rows, row, count, prime, area);
    struct gpu_row sets[2];
    for (struct gpu_row *set = sets; set < sets + 2; set++) {
        for (unsigned i = 0; i < layout->shape.operands; i++)
            set->operand[i] = area_take(&area, layout->columns * sizeof(uint32_t));
        for (unsigned i = 0; i < layout->shape.results; i++)
            set->result[i] = area_take(&area, layout->columns * sizeof(uint32_t));
    }
    for (uint64_t turn = 0; turn < count + 2; turn++) {
        TRY(context_poll(call->context));
        TRY(mark(gpu));
        if (turn >= 1 && turn <= count)
            TRY(gpu_row_convolve(&gpu->multiplier, layout, &sets[(turn - 1) % 2], row + turn - 1,
                                 prime, area));
        if (turn >= 2)
            TRY(transfer_row(call, BUS_TO_HOST, sets[turn % 2].result, rows, turn - 2));
        if (turn < count)
            TRY(transfer_row(call, BUS_TO_CARD, sets[turn % 2].operand, rows, turn));
        TRY(bus_wait(&gpu->bus));
    }
    return MILU_OK;
}

/* The state is the engine. */
static milu_status open_state(void **state, uint64_t *host_bytes, struct context *context,
                              void *engine) {
    (void)context;
    *state = gpu_of(engine);
    *host_bytes = 0;
    return MILU_OK;
}

static void close_state(void *state) {
    (void)state;
}

const struct four_step_table four_step_gpu = {
    .open = open_state,
    .close = close_state,
    .plan = plan,
    .arrange = arrange,
    .measure = measure,
    .forward = forward,
    .convolve = convolve,
    .backward = backward,
};
