#include "engine/dry_run.h"

#include "engine/number.h"

milu_status engine_dry_run(struct engine_needs *needs, engine_opener *open,
                           const struct engine_setup *setup, engine_program *program,
                           const void *self) {
    struct engine_setup dry = *setup;
    dry.dry = true;
    struct engine *engine;
    TRY(open(&engine, &dry));
    program(engine, self);
    *needs = (struct engine_needs){engine->peak, engine->host_bytes, engine->cost};
    milu_status status = engine->status;
    engine_close(engine);
    return status;
}

void engine_program_multiply(struct engine *engine, const void *shape) {
    const struct product_shape *product = shape;
    struct slice operands[PRODUCT_OPERANDS_MAX];
    struct number *results[PRODUCT_RESULTS_MAX];
    uint64_t below;
    for (unsigned i = 0; i < product->operands; i++)
        operands[i] = slice_all(number_create(engine, product->operand[i].limbs));
    number_multiply(engine, results, &below, operands, product);
}
