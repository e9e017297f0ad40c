/* Copying between an engine's numbers and a store. No view here has a shift. */
#ifndef MILU_ENGINE_STREAM_NUMBERS_H
#define MILU_ENGINE_STREAM_NUMBERS_H

#include "engine/engine.h"
#include "store/stream.h"

/* Fills `to` from a slice of an engine's number and then with zeros. */
milu_status stream_export(struct store *store, struct view to, struct engine *engine,
                          struct slice from);

/* Fills the lowest limbs of a number of an engine. */
milu_status stream_import(struct store *store, struct engine *engine, struct number *to,
                          struct view from);

/* The same beside the engine's calls since engine_mark. Until engine_transferred, the copy may be
 * unfinished, and no blob may be created or released. */
milu_status stream_begin_export(struct store *store, struct view to, struct engine *engine,
                                struct slice from);
milu_status stream_begin_import(struct store *store, struct engine *engine, struct number *to,
                                struct view from);

#endif
