/* The end of the inverse transform. Threads turn spans of panels into bytes, and then pass the
 * carries across the seams between spans. */
#include <string.h>

#include "mul/cpu/fft/stage.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "limbs are read and written as bytes");

/* A span is short enough that a cancelled job soon ends, and that threads finish together. Each
 * costs a seam in every run, so a thread gets several only if they are long. */
enum { SPAN_PANELS_MAX = 64, SPAN_PANELS_MIN = 16, THREAD_SPANS = 4 };

static uint64_t spans_for(const struct fft_plan *plan, int threads) {
    uint64_t spans = ceil_div(plan->panels, SPAN_PANELS_MAX);
    uint64_t all = (uint64_t)threads;
    uint64_t each = word_min(plan->panels / SPAN_PANELS_MIN / all, THREAD_SPANS);
    return all == 1 ? spans : all * word_max(ceil_div(spans, all), each);
}

static uint64_t runs_in_span(const struct fft_plan *plan) {
    return plan->panels == 1 ? 1 : fft_lines(plan);
}

/* The 1, 0 or -1 that leaves each stretch of a run once its seams are joined. */
struct spills {
    int8_t of[2 * FFT_LANES_MAX];
};

uint64_t stage_seam_bytes(const struct fft_plan *plan, int threads) {
    uint64_t run_bytes =
        spans_for(plan, threads) * sizeof(struct fft_carries) + sizeof(struct spills);
    return word_round_up(runs_in_span(plan) * run_bytes, 64);
}

struct carrying {
    const struct stages *stages;
    struct fft_output output;
    void *points;
    struct fft_carries *carries; /* by span, then run */
    struct spills *spills;       /* by run */
    uint64_t spans, runs;
    uint64_t run_bytes; /* in one stretch, over all the spans */
    unsigned lanes;
    unsigned joins; /* tasks that share the stretches of one run; a power of two */
    bool *unsound;
};

static uint64_t span_start(const struct carrying *carrying, uint64_t span) {
    uint64_t panels = carrying->stages->plan.panels;
    return span == carrying->spans ? panels : span ? panels * span / carrying->spans : 0;
}

static void inverse_task(const void *work, uint64_t span, void *scratch) {
    (void)scratch;
    const struct carrying *carrying = work;
    const struct stages *stages = carrying->stages;
    if (!stage_kernel(stages)->inverse(
            &carrying->output, carrying->carries + span * carrying->runs, stages->fft,
            &stages->plan,
            (struct fft_span){span_start(carrying, span), span_start(carrying, span + 1)},
            carrying->points))
        __atomic_store_n(carrying->unsound, true, __ATOMIC_RELAXED);
}

/* Adds a signed carry to eight or more bytes from `first`, as far as the output has them. Returns
 * the 1, 0 or -1 that leaves them. */
static inline int64_t carry_into(const struct fft_output *output, uint64_t first, uint64_t count,
                                 int64_t carry) {
    uint64_t low, last = word_min(first + count, output->last);
    if (first < last && output_room(output, first) >= sizeof low) {
        unsigned char *bytes = output_address(output, first);
        memcpy(&low, bytes, sizeof low);
        bool spills = __builtin_add_overflow(low, carry, &low);
        memcpy(bytes, &low, sizeof low);
        carry = !spills ? 0 : carry < 0 ? -1 : 1;
        first += sizeof low;
    }
    for (; first < last && carry != 0; first++) {
        unsigned char *byte = output_address(output, first);
        carry += *byte;
        *byte = (unsigned char)carry;
        carry >>= 8;
    }
    return last < output->last ? carry : 0;
}

static int64_t carry_out(const struct carrying *carrying, uint64_t span, uint64_t run,
                         unsigned stretch) {
    const struct fft_plan *plan = &carrying->stages->plan;
    unsigned row = plan->panels == 1 ? plan->rows : (unsigned)(run >> plan->row_levels);
    unsigned entry =
        (stretch & carrying->lanes) + fft_slot(carrying->lanes, plan->rows, stretch, row);
    return (int64_t)carrying->carries[span * carrying->runs + run].of[entry];
}

static uint64_t run_start(const struct carrying *carrying, uint64_t run, unsigned stretch) {
    return (stretch * carrying->runs + run) * carrying->run_bytes;
}

/* Adds to each span of one run, in some stretches, the carry from before it. */
static void join_task(const void *work, uint64_t index, void *scratch) {
    (void)scratch;
    const struct carrying own = *(const struct carrying *)work, *carrying = &own;
    const struct fft_plan *plan = &carrying->stages->plan;
    uint64_t panel_bytes = carrying->run_bytes >> __builtin_ctzll(plan->panels);
    uint64_t last = carrying->spans - 1, run = index >> __builtin_ctz(carrying->joins);
    unsigned stretches = 2 * carrying->lanes >> __builtin_ctz(carrying->joins);
    unsigned low = (unsigned)(index - run * carrying->joins) * stretches, high = low + stretches;
    int64_t carry[2 * FFT_LANES_MAX];
    for (unsigned stretch = low; stretch < high; stretch++)
        carry[stretch] = run       ? carry_out(carrying, last, run - 1, stretch)
                         : stretch ? carry_out(carrying, last, carrying->runs - 1, stretch - 1)
                                   : 0;
    for (uint64_t span = 0; span <= last; span++) {
        uint64_t first = span_start(carrying, span) * panel_bytes;
        uint64_t count = span_start(carrying, span + 1) * panel_bytes - first;
        for (unsigned stretch = low; stretch < high; stretch++) {
            int64_t spill = carry_into(&carrying->output, run_start(carrying, run, stretch) + first,
                                       count, carry[stretch]);
            if (span < last)
                carry[stretch] = spill + carry_out(carrying, span, run, stretch);
            else
                carrying->spills[run].of[stretch] = (int8_t)spill;
        }
    }
}

/* Only a run of all ones or all zeros spills. The carry out of the last stretch is zero in an exact
 * job and does not matter in a wrapped one. */
static void pass_spills(const struct carrying *carrying) {
    int64_t spill = 0;
    for (unsigned stretch = 0; stretch < 2 * carrying->lanes; stretch++)
        for (uint64_t run = 0; run < carrying->runs; run++) {
            if (spill != 0)
                spill = carry_into(&carrying->output, run_start(carrying, run, stretch),
                                   carrying->run_bytes, spill);
            spill += carrying->spills[run].of[stretch];
        }
}

bool stage_carry(const struct stages *stages, const struct fft_output *output, void *points,
                 void *seams) {
    const struct fft_plan *plan = &stages->plan;
    uint64_t spans = spans_for(plan, stages->workers.threads), runs = runs_in_span(plan);
    uint64_t run_blocks = plan->panels == 1 ? plan->blocks : fft_line_blocks(plan);
    bool unsound = false;
    struct carrying carrying = {.stages = stages,
                                .output = *output,
                                .points = points,
                                .carries = seams,
                                .spills =
                                    (struct spills *)((struct fft_carries *)seams + spans * runs),
                                .spans = spans,
                                .runs = runs,
                                .run_bytes = run_blocks * plan->bits,
                                .lanes = isa_lanes(stages->fft->target.isa),
                                .joins = 1,
                                .unsound = &unsound};
    while (runs * carrying.joins < 2 * (uint64_t)(stages->workers.threads - 1) &&
           carrying.joins < 2 * carrying.lanes)
        carrying.joins *= 2;
    tasks_run(&stages->workers, spans, inverse_task, &carrying);
    if (unsound)
        return false;
    tasks_run(&stages->workers, runs * carrying.joins, join_task, &carrying);
    pass_spills(&carrying);
    return true;
}
