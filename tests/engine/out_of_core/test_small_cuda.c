/* A real card that is given too little of its memory. With MILU_TEST_SMALL set the cases stay few
 * enough for compute-sanitizer. */
#include <stdlib.h>

#include "base/card.h"
#include "engine/gpu/cuda/cuda.h"
#include "support/testing.h"
#include "support/tier_cases.h"

int main(void) {
    struct context context;
    struct card card;
    context_init(&context);
    if (card_count(&context, &(int){0}) != MILU_OK || card_open(&context, &card, 0) != MILU_OK)
        return skip_program("card", context.message);
    return tier_cases_run(&cuda_queue_table, getenv("MILU_TEST_SMALL") ? 1 : 4);
}
