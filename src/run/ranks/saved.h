/* Reading checkpoints that other ranks, or other runs, have saved. A folder may be on a disk that
 * only some ranks can see, so each is read by one of them, its *reader*. Nothing is changed. */
#ifndef MILU_RUN_RANKS_SAVED_H
#define MILU_RUN_RANKS_SAVED_H

#include "engine/team.h"
#include "store/checkpoint.h"

/* The latest checkpoint in a folder that `suits` accepts, be it of any job. */
struct saved_query {
    struct folders folders;
    bool (*suits)(const void *self, const struct manifest *manifest);
    const void *self;
};

/* Gives *manifest, with no step if there is none. If `verified`, every byte must be sound. */
milu_status saved_peek(struct context *context, struct manifest *manifest,
                       const struct saved_query *query, bool verified);

/* For all ranks: finds a reader that has verified the checkpoint of each of `count` queries, or
 * else gives link_ranks. The caller frees the array. */
milu_status saved_locate(struct context *context, struct link *link, unsigned **readers,
                         unsigned count, struct saved_query (*query)(void *self, unsigned index),
                         void *self);

/* For all ranks: refuses the folders of a striped part if some rank sees them, and none sees all.
 * The searches here pass over such a part, as if its work were lost. */
milu_status saved_check_parts(struct context *context, struct link *link,
                              const struct folders *scratch);

/* For all ranks: fills a slice from the lowest limbs of the reader's number of that name. Leaves a
 * failure in the engine's status. */
void saved_load(struct engine *engine, struct slice to, const struct saved_query *query,
                unsigned reader, const char *name);

/* The same for this rank's limbs alone, with no word to the others. False if it has some, and
 * cannot see the checkpoint. */
bool saved_load_own(struct engine *engine, struct slice to, const struct saved_query *query,
                    const char *name);

#endif
