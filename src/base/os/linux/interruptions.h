/* Puts off the calling thread's signals and its cancellation. A host's handler may jump out of
 * whatever it interrupts, and helpers would then go on writing to memory that it has freed. */
#ifndef MILU_BASE_OS_LINUX_INTERRUPTIONS_H
#define MILU_BASE_OS_LINUX_INTERRUPTIONS_H

#include <signal.h>

struct interruptions {
    sigset_t blocked;
    int cancel_state;
    unsigned forwarded; /* a bit for each handler that was replaced */
};

/* All but the faults, which belong to the thread that causes them. */
sigset_t thread_blockable_signals(void);

void interruptions_hold(struct interruptions *before);
void interruptions_allow(const struct interruptions *before);

#endif
