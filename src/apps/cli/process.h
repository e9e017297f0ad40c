/* The start of each program: undoes what it may have inherited from its shell and its libraries. */
#ifndef MILU_APPS_CLI_PROCESS_H
#define MILU_APPS_CLI_PROCESS_H

typedef int main_function(int argc, char **argv);

/* Runs the program and exits with its code. */
_Noreturn void process_main(main_function *run, int argc, char **argv);

#endif
