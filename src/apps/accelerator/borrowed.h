/* The engine calls a few of GMP's functions. The accelerator links no GMP, which could displace the
 * host's, and borrows those functions from the first GMP of the host's that has them all. */
#ifndef MILU_APPS_ACCELERATOR_BORROWED_H
#define MILU_APPS_ACCELERATOR_BORROWED_H

#include <stdbool.h>

/* The library must stay loaded. */
void borrow_from(void *library);

/* The engine may run only once this is true. */
bool has_borrowed(void);

#endif
