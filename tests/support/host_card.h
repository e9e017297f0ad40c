/* A card played by the CPU: the GPU engine's own kernels, run a block at a time by one thread. */
#ifndef MILU_TESTS_HOST_CARD_H
#define MILU_TESTS_HOST_CARD_H

#include "engine/gpu/gpu.h"

extern const struct queue_table host_card_table;

/* An engine on such a card, with the default tuning. */
milu_status host_card_open(struct engine **engine, const struct engine_setup *setup);

/* Of all such cards. */
extern struct host_card_bus {
    bool refuses_pins;
    uint64_t pinned_bytes, staged_bytes; /* that have crossed, straight or through the slots */
} host_card_bus;

/* Thresholds so low that products of up to `limbs` limbs take every path. */
struct gpu_tuning gpu_tuning_lowered(uint64_t *seed, uint64_t limbs);

#endif
