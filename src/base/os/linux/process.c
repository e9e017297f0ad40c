#include "base/os/process.h"

#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/os/file.h"
#include "base/os/machine.h"
#include "base/os/stack.h"
#include "base/os/thread.h"
#include "base/simd/float_state.h"

struct start {
    main_function *run;
    int argc;
    char **argv;
};

/* OpenMP, MPI and the GPU drivers start threads too, whose stacks would follow `ulimit -s`. */
static void set_default_stack(void) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, THREAD_STACK_LARGE);
    pthread_setattr_default_np(&attributes);
    pthread_attr_destroy(&attributes);
}

/* Under OMP_PROC_BIND the first thread of every process is pinned to the same CPU. */
static void unpin(void) {
    struct cpu_mask cpus = machine_affinity();
    if (machine_has_places())
        machine_bind(&cpus);
}

static void run_and_exit(void *self) {
    const struct start *start = self;
    float_state_enter_default(
        &(struct float_state){0}); /* a preloaded library may have changed it */
    mallopt(M_ARENA_MAX, 1); /* or each thread that allocates reserves 64 MiB under `ulimit -v` */
    set_default_stack();
    unpin();
    exit(start->run(start->argc, start->argv));
}

void process_main(main_function *run, int argc, char **argv) {
    static struct spare_stack stack;
    file_reserve_standard();
    stack_run(&stack, run_and_exit, &(struct start){run, argc, argv});
    fputs("milu: the stack is too small, and there is no memory for another; " ADVICE_NO_STACK "\n",
          stderr);
    exit(3);
}
