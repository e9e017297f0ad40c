/* Copying between an engine's numbers and a store. */
#ifndef MILU_ENGINE_STREAM_NUMBERS_H
#define MILU_ENGINE_STREAM_NUMBERS_H

#include "engine/engine.h"
#include "store/stream.h"

/* Fills `to`, which has no shift, from a slice of an engine's number and then with zeros. */
milu_status stream_export(struct store *store, struct view to, struct engine *engine,
                          struct slice from);

/* Fills a number of an engine from a view that has as many limbs and no shift. */
milu_status stream_import(struct store *store, struct engine *engine, struct number *to,
                          struct view from);

#endif
