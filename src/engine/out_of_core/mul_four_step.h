/* A multiplication job on stored numbers, by the four-step transform of mul/four_step.h, in three
 * passes over the store. */
#ifndef MILU_ENGINE_OUT_OF_CORE_MUL_FOUR_STEP_H
#define MILU_ENGINE_OUT_OF_CORE_MUL_FOUR_STEP_H

#include "mul/four_step.h"
#include "store/pages.h"

/* One set of buffers is computed on while the other moves. */
enum { FOUR_STEP_BUFFERS = 2 };

/* Memory beyond the layout's, so that each buffer starts on a page. */
enum { FOUR_STEP_PADDING_BYTES = (FOUR_STEP_BUFFERS + 1) * PAGE_BYTES };

struct four_step_job {
    struct store *store;
    const struct four_step_table *table;
    struct four_step_call call; /* the workspace is followed by the buffers */
    /* The transforms of as many primes as fit in this are made from one reading of the operands. */
    uint64_t disk_budget;

    struct view operand[PRODUCT_OPERANDS_MAX];
    /* Each is created late, once the operands' transforms have been released. */
    struct blob **result[PRODUCT_RESULTS_MAX];
    uint64_t *below;
    uint64_t *limbs_handed; /* gains all that goes to the table and comes back, in limbs */
};

milu_status four_step_multiply(const struct four_step_job *job);

#endif
