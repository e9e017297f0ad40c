#include "base/os/fork.h"

/* Windows has no fork. */
void fork_in_child(void (*function)(void)) {
    (void)function;
}
