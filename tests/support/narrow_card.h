/* Any card, limited to the shared memory that a Pascal card gives a block. */
#ifndef MILU_TESTS_NARROW_CARD_H
#define MILU_TESTS_NARROW_CARD_H

#include "mul/gpu/queue.h"

/* A launch that asks for more fails the test. The result serves until the next call. */
const struct queue_table *narrow_card_table(const struct queue_table *card);

#endif
