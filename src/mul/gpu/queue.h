/* What products and the GPU engine need of a card. Work runs in the order queued, and each call
 * that fails sets the message of the context that the queue was opened with. */
#ifndef MILU_MUL_GPU_QUEUE_H
#define MILU_MUL_GPU_QUEUE_H

#include "base/context.h"
#include "base/strided_copy.h"

/* A transfer ends by raising a *signal*: that of the slot it used, or else that of its direction.
 */
enum { QUEUE_SLOTS = 3, QUEUE_SIGNALS = QUEUE_SLOTS + 2 };

/* The shared memory that every card gives a block. Pascal gives no more; Turing gives 64 KiB. */
enum { QUEUE_SHARED_BYTES_MIN = 48 << 10 };

/* The engine that owns the queue defines this, with union product_arguments as one member. */
union kernel_arguments;

enum bus_direction { BUS_TO_CARD, BUS_TO_HOST };

struct transfer {
    enum bus_direction direction;
    void *card, *host;
    uint64_t bytes;
};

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

    /* Within the card, to or from it, or from another card. Host memory must stay as it is until
     * `wait`. */
    milu_status (*copy)(struct queue *queue, struct strided_copy copy);
    milu_status (*wait)(struct queue *queue);

    /* A transfer to or from pinned memory waits for the work before the last mark. It runs beside
     * the work after that, and beside transfers in the other direction. `transferred` waits for the
     * latest one with that signal, if there was any. */
    milu_status (*mark)(struct queue *queue);
    milu_status (*transfer)(struct queue *queue, struct transfer transfer, unsigned signal);
    milu_status (*transferred)(struct queue *queue, unsigned signal);

    /* Pins whole pages of host memory. False if the system refuses, which is no failure. */
    bool (*pin)(struct queue *queue, void *memory, uint64_t bytes);
    void (*unpin)(struct queue *queue, void *memory); /* waits for all transfers first */
};

#endif
