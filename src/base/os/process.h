/* The start of milu and milu-mpi. It resets what the shell or a preloaded library may have changed:
 * the standard streams, the stack sizes, the floating-point environment and the CPU affinity.
 * On Windows it also makes the arguments and the console UTF-8. */
#ifndef MILU_BASE_OS_PROCESS_H
#define MILU_BASE_OS_PROCESS_H

typedef int main_function(int argc, char **argv);

/* Runs the program and exits with its code. */
_Noreturn void process_main(main_function *run, int argc, char **argv);

#endif
