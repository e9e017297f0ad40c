#include "mul/cpu/fft/schedule.h"

static unsigned take_array(struct schedule *schedule, unsigned *busy) {
    unsigned array = (unsigned)__builtin_ctz(~*busy);
    *busy |= 1U << array;
    schedule->arrays = (unsigned)word_max(schedule->arrays, array + 1);
    return array;
}

/* The operands that a result is the first to read. */
static void take_fresh(struct schedule *schedule, unsigned *busy, unsigned result) {
    for (unsigned set = schedule->fresh[result]; set != 0; set &= set - 1)
        schedule->operand[__builtin_ctz(set)] = take_array(schedule, busy);
}

static void place_bytes(struct schedule *schedule, unsigned busy, unsigned result) {
    unsigned idle = (unsigned)__builtin_ctz(~busy);
    schedule->bytes[result] = idle < schedule->arrays ? idle : SCHEDULE_SHORT_ARRAY;
    schedule->short_arrays |= idle >= schedule->arrays;
}

void schedule_init(struct schedule *schedule, const struct product_shape *shape, bool together) {
    *schedule = (struct schedule){.together = together};
    unsigned reads[PRODUCT_RESULTS_MAX] = {0}, seen = 0, busy = 0;
    for (unsigned i = 0; i < shape->results; i++) {
        for (unsigned j = 0; j < shape->result[i].terms; j++)
            reads[i] |= 1U << shape->result[i].term[j].a | 1U << shape->result[i].term[j].b;
        schedule->fresh[i] = reads[i] & ~seen;
        seen |= reads[i];
        if (together)
            take_fresh(schedule, &busy, i);
    }
    for (unsigned i = 0; i < shape->results; i++) {
        if (!together)
            take_fresh(schedule, &busy, i);
        unsigned finished = reads[i];
        for (unsigned later = i + 1; later < shape->results; later++)
            finished &= ~reads[later];
        for (; finished != 0; finished &= finished - 1)
            busy &= ~(1U << schedule->operand[__builtin_ctz(finished)]);
        schedule->result[i] = take_array(schedule, &busy);
        if (!together) {
            place_bytes(schedule, busy, i);
            busy &= ~(1U << schedule->result[i]);
        }
    }
    for (unsigned i = 0; together && i < shape->results; i++)
        place_bytes(schedule, busy, i);
}
