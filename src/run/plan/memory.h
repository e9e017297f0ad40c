/* The host memory that a run may have, and the refusal when that is too little.
 *
 * Files on tmpfs and the allocations of an integrated GPU are not part of the process, so neither
 * --memory nor a ulimit sees them. But they come out of the same physical memory. */
#ifndef MILU_RUN_PLAN_MEMORY_H
#define MILU_RUN_PLAN_MEMORY_H

#include "base/os/memory_limit.h"

struct plan_memory {
    struct memory_limit limit; /* on the resident size */
    uint64_t own; /* what the process needs besides its engine; the same from start to start */

    struct memory_limit physical; /* on the resident size, `files` and `card` together */
    uint64_t files, card;
    bool integrated; /* whether the run's card has no memory of its own */
};

/* The physical memory that `files` and `card` leave to the process. */
struct memory_limit plan_memory_unclaimed(const struct plan_memory *memory);

/* Adds to `files` and `card`, and lowers the limit if need be. */
void plan_memory_claim(struct plan_memory *memory, uint64_t files, uint64_t card);

/* Says that `need`, such as "1b digits need 5 GiB", is past the limit. `remedy` is a way out
 * besides raising that. Returns MILU_NO_MEMORY. */
milu_status plan_memory_refuse(struct context *context, const struct plan_memory *memory,
                               const char *need, const char *remedy);

#endif
