/* CUDA cards: which there are, and why one cannot be used. In a build without CUDA every call fails
 * and says so. */
#ifndef MILU_BASE_CARD_H
#define MILU_BASE_CARD_H

#include "base/context.h"

/* On an H100: how long the driver takes to start and stop, and the most host memory it keeps. */
#define CARD_START_SECONDS 0.35
#define CARD_RESIDENT_BYTES (UINT64_C(256) << 20)

struct card {
    int index;
    char name[256];
    int major, minor; /* compute capability */
    int multiprocessors;
    int block_max, grid_max;
    int double_ratio;      /* how many times slower doubles are than floats */
    uint64_t shared_bytes; /* the most shared memory that one block can have */
    uint64_t memory_bytes; /* installed */
    bool integrated;       /* its memory is the host's, as on a Jetson */
    uint64_t free_bytes;   /* set by card_open */
    int driver, runtime;   /* its CUDA version and the toolkit's, as 1000 major + 10 minor */
};

/* Identifies a card, or a MIG instance of one, whatever its index is in any process. */
struct card_uuid {
    unsigned char bytes[16];
};

/* At least one, or MILU_DEVICE with the reason. */
milu_status card_count(struct context *context, int *count);

/* Does not start the card. */
milu_status card_describe(struct context *context, struct card *card, int index);

/* Describes the card, starts it, and selects it. */
milu_status card_open(struct context *context, struct card *card, int index);

/* Does not start the card. */
milu_status card_identify(struct context *context, struct card_uuid *uuid, int index);

/* Makes a card that has been opened the calling thread's current one. */
milu_status card_select(struct context *context, int index);

/* Lets the selected card copy straight from another, where the two can. Otherwise the driver takes
 * such copies through the host. */
void card_reach_peer(int index);

/* Restores the CUDA context that the calling thread had before it first selected a card. Returns
 * the card that was selected, or CARD_NONE. */
enum { CARD_NONE = -1 };
int card_give_back(void);

/* The context's device choice with one entry for each worker, every entry a card that exists. */
milu_status card_workers(struct context *context, struct device_choice *workers);

/* Whether the driver was started before a fork that made this process. It is of no use then. */
bool card_driver_is_inherited(void);

#endif
