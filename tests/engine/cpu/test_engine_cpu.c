#include "engine/cpu/cpu.h"
#include "support/engine_cases.h"

int main(void) {
    return engine_cases_run(&(struct engine_subject){"cpu", cpu_engine_open, 20000, 40});
}
