#include "base/os/fork.h"

#include <pthread.h>

void fork_in_child(void (*function)(void)) {
    pthread_atfork(NULL, NULL, function);
}
