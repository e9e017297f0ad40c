/* The distributed engine behind the table of an ordinary one, so that it can take the cases of
 * engine_cases.h. Each call is repeated on some threads, which are its ranks. */
#ifndef MILU_TESTS_TEAM_ENGINE_H
#define MILU_TESTS_TEAM_ENGINE_H

#include "engine/registry.h"

/* Chooses at random the ranks, the length of a part, the memory that products count on, and whether
 * the link behaves as one between processes. With a `spill_capacity`, each rank's engine has only
 * that, and keeps its other numbers in a pool. */
milu_status team_engine_open(struct engine **engine, const struct engine_setup *setup,
                             const struct backend *backend, uint64_t spill_capacity);

/* The GPU back end on the card of host_card.h, of 256 MiB. Its device is the CPU, for BBP. */
const struct backend *host_card_backend(void);

#endif
