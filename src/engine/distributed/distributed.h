/* The distributed engine. Each rank keeps its part of every long number in a *local* engine of any
 * kind, and the ranks make each long product together. engine/team.h says how a program uses it. */
#ifndef MILU_ENGINE_DISTRIBUTED_DISTRIBUTED_H
#define MILU_ENGINE_DISTRIBUTED_DISTRIBUTED_H

#include "engine/registry.h"

/* Takes over the local engine, even if it fails. That is one of the back end's, and may spill. */
milu_status distributed_open(struct engine **engine, struct engine *local,
                             const struct backend *backend, struct sharing_setup sharing);

#endif
