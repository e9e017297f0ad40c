/* The engine's bulk operations. Each walks its tree a level at a time, as one batch. */
#ifndef MILU_ENGINE_GPU_BULK_H
#define MILU_ENGINE_GPU_BULK_H

#include "engine/gpu/state.h"

milu_status gpu_sum_terms(struct engine *engine, struct number *const *sums,
                          struct term_range terms, struct common_factor factor);

/* Leaves the digits on the card, and meanwhile streams those of the call before. */
milu_status gpu_convert(struct engine *engine, const struct digit_stream *stream,
                        struct number *node, const struct radix_tree *tree, unsigned level);

milu_status gpu_merge_words(struct engine *engine, struct number *node, struct number *words,
                            const struct radix_tree *tree, unsigned level);

/* Streams the digits that are still on the card. */
milu_status gpu_drain(struct gpu *gpu);

#endif
