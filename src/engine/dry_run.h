/* Finds what a computation needs, by making its calls on an engine that only counts memory. */
#ifndef MILU_ENGINE_DRY_RUN_H
#define MILU_ENGINE_DRY_RUN_H

#include "engine/engine.h"

typedef milu_status engine_opener(struct engine **engine, const struct engine_setup *setup);

/* Makes any calls of engine/number.h. It need not release its numbers. */
typedef void engine_program(struct engine *engine, const void *self);

struct engine_needs {
    /* The most bytes of numbers and workspace at once. An engine of this capacity runs the program
     * by the same methods. It is above the setup's capacity if even the leanest do not fit. */
    uint64_t capacity;
    uint64_t host_bytes; /* outside the capacity */
    struct engine_cost cost;
};

/* Opens a dry engine with the setup, runs the program and closes the engine. Returns the engine's
 * first failure. */
milu_status engine_dry_run(struct engine_needs *needs, engine_opener *open,
                           const struct engine_setup *setup, engine_program *program,
                           const void *self);

/* A program: one multiplication, of the `struct product_shape` given, on new operands. */
void engine_program_multiply(struct engine *engine, const void *shape);

#endif
