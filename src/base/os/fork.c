#include "base/os/fork.h"

#include "base/os/thread.h"

/* One more in a child than in its parent. Unlike a process id, it cannot come round again. */
static unsigned generation = 1;

static void count_fork(void) {
    generation++;
}

static void watch_forks(void) {
    fork_in_child(count_fork);
}

void fork_mark_set(struct fork_mark *mark) {
    static struct once once;
    once_run(&once, watch_forks);
    __atomic_store_n(&mark->generation, generation, __ATOMIC_RELAXED);
}

bool fork_mark_is_inherited(const struct fork_mark *mark) {
    unsigned marked = __atomic_load_n(&mark->generation, __ATOMIC_RELAXED);
    return marked != 0 && marked != generation;
}
