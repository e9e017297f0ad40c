/* What a child of fork must not use. It has a copy of its parent's memory but none of its other
 * threads, so a thread pool or a GPU driver that the parent had started would never answer. */
#ifndef MILU_BASE_OS_FORK_H
#define MILU_BASE_OS_FORK_H

#include <stdbool.h>

/* Which process started something. Zeroed, it says that none has. */
struct fork_mark {
    unsigned generation;
};

/* Records that this process is the one. */
void fork_mark_set(struct fork_mark *mark);

/* Whether it was an ancestor of this process. */
bool fork_mark_is_inherited(const struct fork_mark *mark);

/* Runs the function in every child from now on, before fork returns there. */
void fork_in_child(void (*function)(void));

#endif
