/* What products and the GPU engine need of a card. Work runs in the order queued, and each call
 * that fails sets the message of the context that the queue was opened with. */
#ifndef MILU_MUL_GPU_QUEUE_H
#define MILU_MUL_GPU_QUEUE_H

#include "base/context.h"

enum { QUEUE_SLOTS = 3 };

/* The shared memory that every card gives a block. Pascal gives no more; Turing gives 64 KiB. */
enum { QUEUE_SHARED_BYTES_MIN = 48 << 10 };

/* The engine that owns the queue defines this, with union product_arguments as one member. */
union kernel_arguments;

struct launch {
    unsigned kernel; /* see kernel/products.h */
    uint64_t blocks;
    uint32_t shared_bytes;
};

/* The first member of each implementation's own struct. */
struct queue {
    char *memory;          /* on the card */
    char *slots;           /* a ring of pinned buffers on the host */
    uint64_t shared_bytes; /* most for one block */
};

struct queue_table {
    milu_status (*open)(struct queue **queue, struct context *context, uint64_t card_bytes,
                        uint64_t slot_bytes);
    void (*close)(struct queue *queue);

    milu_status (*launch)(struct queue *queue, struct launch launch,
                          const union kernel_arguments *arguments);

    /* Within the card, or to or from it. Host memory must stay as it is until `wait`. */
    milu_status (*copy)(struct queue *queue, void *to, const void *from, uint64_t bytes);
    milu_status (*wait)(struct queue *queue);

    /* A fetch copies into a slot. It waits for the work before the last mark, and runs beside the
     * work after it. */
    milu_status (*mark)(struct queue *queue);
    milu_status (*fetch)(struct queue *queue, unsigned slot, const void *from, uint64_t bytes);
    milu_status (*fetched)(struct queue *queue, unsigned slot);
};

#endif
