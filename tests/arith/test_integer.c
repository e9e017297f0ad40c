/* Exact integer arithmetic on the CPU's engine. gpu_cases_run has it on a card. */
#include <stdlib.h>

#include "engine/cpu/cpu.h"
#include "support/integer_cases.h"
#include "support/testing.h"

int main(void) {
    int rounds = getenv("MILU_TEST_FULL") ? 5000 : scaled(6, 100);
    return integer_cases_run(&(struct engine_subject){"cpu", cpu_engine_open, 3000, rounds, false});
}
