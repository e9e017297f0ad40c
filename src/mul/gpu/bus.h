/* Transfers between a card and any host memory, beside the card's kernels.
 *
 * The card reads and writes pinned memory by itself, at the full speed of the bus. Other memory
 * goes through the queue's slots as a *staging ring*: threads copy one slot while the card moves
 * another.
 */
#ifndef MILU_MUL_GPU_BUS_H
#define MILU_MUL_GPU_BUS_H

#include "mul/gpu/queue.h"

enum { BUS_PINNED_MAX = 64 };

/* Starts as zeros after its first five members. */
struct bus {
    struct context *context;
    const struct queue_table *table;
    struct queue *queue;
    uint64_t slot_bytes;
    uint64_t pin_bytes; /* the most in one call to the queue, in whole pages; 0 to pin nothing */

    struct pinned_range {
        char *start;
        uint64_t bytes;
    } pinned[BUS_PINNED_MAX];
    unsigned pinned_count;

    struct transfer staged[QUEUE_SLOTS]; /* what each slot is carrying; of no bytes if it is free */
    unsigned next_slot;
};

/* Pins memory from host_map until bus_close, if the system allows that. Overwrites it. */
void bus_pin(struct bus *bus, void *memory, uint64_t bytes);

/* Unpins all memory, before the queue is closed. */
void bus_close(struct bus *bus);

/* Begins a transfer, which waits only for the work before the queue's last mark. Neither side may
 * be used otherwise until bus_wait. */
milu_status bus_transfer(struct bus *bus, struct transfer transfer);
milu_status bus_wait(struct bus *bus);

#endif
