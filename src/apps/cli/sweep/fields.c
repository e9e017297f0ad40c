#include "apps/cli/sweep/fields.h"

#include "apps/lab/sweep/sweep.h"

#define SWEEP(member) offsetof(struct sweep, member)
#define POINT(member) offsetof(struct point, member)

const struct field sweep_fields[] = {
    {"version", FIELD_TEXT, SWEEP(version)},
    {"date", FIELD_TEXT, SWEEP(date)},
    {"command_line", FIELD_TEXT, SWEEP(command_line)},
    {"workload", FIELD_TEXT, SWEEP(workload)},
    {"repeat", FIELD_COUNT, SWEEP(repeat)},
    {"time_limit_seconds", FIELD_REAL, SWEEP(time_limit)},
    {"machine.host", FIELD_TEXT, SWEEP(machine.host)},
    {"machine.system", FIELD_TEXT, SWEEP(machine.system)},
    {"machine.cpu", FIELD_TEXT, SWEEP(machine.cpu)},
    {"machine.cpus", FIELD_COUNT, SWEEP(machine.cpus)},
    {"machine.isa", FIELD_TEXT, SWEEP(machine.isa)},
    {"machine.memory_bytes", FIELD_COUNT, SWEEP(machine.memory_bytes)},
    {"machine.gpu", FIELD_TEXT, SWEEP(machine.gpu)},
    {"machine.cuda", FIELD_TEXT, SWEEP(machine.cuda)},
    {"machine.compiler", FIELD_TEXT, SWEEP(machine.compiler)},
    {0},
};

/* This is also the order of the CSV columns. */
const struct field point_fields[] = {
    {"device", FIELD_TEXT, POINT(device)},
    {"size", FIELD_COUNT, POINT(size)},
    {"threads", FIELD_COUNT, POINT(threads)},
    {"ranks", FIELD_COUNT, POINT(ranks)},
    {"grid", FIELD_COUNT, POINT(grid)},
    {"block", FIELD_COUNT, POINT(block)},
    {"median_seconds", FIELD_REAL, POINT(median)},
    {"speedup", FIELD_REAL, POINT(speedup)},
    {"efficiency", FIELD_REAL, POINT(efficiency)},
    {"status", FIELD_STATUS, POINT(status)},
    {"repeats", FIELD_COUNT, POINT(repeats)},
    {"min_seconds", FIELD_REAL, POINT(fastest)},
    {"max_seconds", FIELD_REAL, POINT(slowest)},
    {"allocate_seconds", FIELD_REAL, POINT(stages[STAGE_ALLOCATE])},
    {"copy_in_seconds", FIELD_REAL, POINT(stages[STAGE_COPY_IN])},
    {"kernel_seconds", FIELD_REAL, POINT(stages[STAGE_KERNEL])},
    {"copy_out_seconds", FIELD_REAL, POINT(stages[STAGE_COPY_OUT])},
    {"used_grid", FIELD_COUNT, POINT(used_grid)},
    {"used_block", FIELD_COUNT, POINT(used_block)},
    {"mpi", FIELD_FLAG, POINT(mpi)},
    {"error", FIELD_REAL, POINT(error)},
    {"expected_error", FIELD_REAL, POINT(expected_error)},
    {"result", FIELD_TEXT, POINT(result)},
    {"note", FIELD_TEXT, POINT(note)},
    {0},
};
