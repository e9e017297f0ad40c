/* The end of the inverse transform. Threads turn spans of panels into bytes, and then pass the
 * carries across the seams between spans. */
#include <string.h>

#include "mul/cpu/fft/stage.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "limbs are read and written as bytes");

/* A span is short enough that a cancelled job soon ends, and that threads finish together. */
enum { SPAN_PANELS_MAX = 64 };

static uint64_t spans_for(const struct fft_plan *plan, int threads) {
    uint64_t spans = ceil_div(plan->panels, SPAN_PANELS_MAX);
    return threads == 1 ? spans : word_round_up(spans, (uint64_t)threads);
}

static uint64_t runs_in_span(const struct fft_plan *plan) {
    return plan->panels == 1 ? 1 : fft_lines(plan);
}

uint64_t stage_seam_bytes(const struct fft_plan *plan, int threads) {
    return spans_for(plan, threads) * runs_in_span(plan) * sizeof(struct fft_seams);
}

struct carrying {
    const struct stages *stages;
    unsigned char *bytes;
    void *points;
    struct fft_seams *seams; /* by span, then run */
    uint64_t spans;
    bool *unsound;
    uint64_t group;   /* stretches that one task joins */
    int64_t *carries; /* out of each group */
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
            carrying->bytes, carrying->seams + span * runs_in_span(&stages->plan), stages->fft,
            &stages->plan,
            (struct fft_span){span_start(carrying, span), span_start(carrying, span + 1)},
            carrying->points))
        __atomic_store_n(carrying->unsound, true, __ATOMIC_RELAXED);
}

/* Adds a signed carry to eight or more bytes, and returns the 1, 0 or -1 that leaves them. */
static int64_t carry_into(unsigned char *bytes, uint64_t count, int64_t carry) {
    uint64_t low;
    memcpy(&low, bytes, sizeof low);
    bool spills = __builtin_add_overflow(low, carry, &low);
    memcpy(bytes, &low, sizeof low);
    carry = !spills ? 0 : carry < 0 ? -1 : 1;
    for (uint64_t i = sizeof low; i < count && carry != 0; i++) {
        carry += bytes[i];
        bytes[i] = (unsigned char)carry;
        carry >>= 8;
    }
    return carry;
}

static int64_t join_stretch(const struct carrying *carrying, uint64_t stretch, int64_t carry) {
    const struct fft_plan *plan = &carrying->stages->plan;
    unsigned char *bytes = carrying->bytes + stretch * fft_stretch_bytes(plan);
    uint64_t runs = runs_in_span(plan);
    uint64_t panel_bytes = (runs == 1 ? plan->blocks : plan->panel_blocks) * plan->bits;
    for (uint64_t run = 0; run < runs; run++)
        for (uint64_t span = 0; span < carrying->spans; span++) {
            const struct fft_seams *seams = &carrying->seams[span * runs + run];
            uint64_t count =
                (span_start(carrying, span + 1) - span_start(carrying, span)) * panel_bytes;
            memcpy(bytes, &seams->head[0][stretch], 8);
            memcpy(bytes + 8, &seams->head[1][stretch], 8);
            carry = (int64_t)seams->carry[stretch] + carry_into(bytes, count, carry);
            bytes += count;
        }
    return carry;
}

static void join_task(const void *work, uint64_t index, void *scratch) {
    (void)scratch;
    const struct carrying *carrying = work;
    int64_t carry = 0;
    for (uint64_t i = 0; i < carrying->group; i++)
        carry = join_stretch(carrying, index * carrying->group + i, carry);
    carrying->carries[index] = carry;
}

/* The carry out of the last stretch is zero in an exact job and does not matter in a wrapped one.
 */
bool stage_carry(const struct stages *stages, unsigned char *bytes, void *points,
                 struct fft_seams *seams) {
    uint64_t stretches = 2 * (uint64_t)isa_lanes(stages->fft->isa);
    uint64_t stretch = fft_stretch_bytes(&stages->plan);
    bool alone = stages->workers.threads == 1;
    uint64_t groups = alone ? 1 : stretches;
    bool unsound = false;
    int64_t carries[2 * FFT_LANES_MAX] = {0};
    struct carrying carrying = {.stages = stages,
                                .bytes = bytes,
                                .points = points,
                                .seams = seams,
                                .spans = spans_for(&stages->plan, stages->workers.threads),
                                .unsound = &unsound,
                                .group = alone ? stretches : 1,
                                .carries = carries};
    tasks_run(&stages->workers, carrying.spans, inverse_task, &carrying);
    if (unsound)
        return false;
    tasks_run(&stages->workers, groups, join_task, &carrying);
    for (uint64_t i = 1; i < groups; i++)
        carries[i] += carry_into(bytes + i * stretch, stretch, carries[i - 1]);
    return true;
}
