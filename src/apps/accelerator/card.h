/* Long products on a card. They go through libmilu, which is loaded at the first of them into a
 * scope of its own, so that no other process has to load CUDA. */
#ifndef MILU_APPS_ACCELERATOR_CARD_H
#define MILU_APPS_ACCELERATOR_CARD_H

#include "api/integer/product.h"

/* For one thread at a time. False leaves the product to the CPU. */
bool card_multiply(const struct product *product, int threads);

#endif
