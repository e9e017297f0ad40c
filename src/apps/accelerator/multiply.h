/* A checked product inside a host that knows nothing of milu. */
#ifndef MILU_APPS_ACCELERATOR_MULTIPLY_H
#define MILU_APPS_ACCELERATOR_MULTIPLY_H

#include "api/integer/product.h"

/* From any thread. False hands the product back to GMP. */
bool accelerator_multiply(const struct product *product);

#endif
