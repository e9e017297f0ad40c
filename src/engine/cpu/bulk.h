/* The CPU engine's bulk operations. Each sizes its workspace as multiplier_workspace does. */
#ifndef MILU_ENGINE_CPU_BULK_H
#define MILU_ENGINE_CPU_BULK_H

#include "engine/hypergeometric.h"
#include "engine/radix.h"
#include "mul/cpu/multiplier.h"

uint64_t bulk_sum_workspace(const struct multiplier *multiplier, struct term_range terms,
                            struct common_factor factor, uint64_t bytes_available);

/* sums[PQT_P] may be NULL. `inverse` holds the limbs of the factor's. */
void bulk_sum(const struct multiplier *multiplier, uint64_t *const sums[PQT_PARTS],
              struct term_range terms, struct common_factor factor, const uint64_t *inverse,
              struct workspace workspace);

/* A node of leaf_digits * 2^level digits, with the stored powers for the levels below it. */
struct bulk_node {
    uint64_t leaf_digits;
    unsigned level;
    uint64_t *limbs;
    const uint64_t *power[RADIX_LEVELS_MAX];
};

typedef uint64_t bulk_node_workspace(const struct multiplier *multiplier,
                                     const struct bulk_node *node, uint64_t bytes_available);
bulk_node_workspace bulk_convert_workspace, bulk_merge_workspace;

/* Overwrites the node, and leaves its ASCII digits at the start of the workspace. */
void bulk_convert(const struct multiplier *multiplier, const struct bulk_node *node,
                  struct workspace workspace);

/* Turns the node from base WORD_POWER into binary, in place. */
void bulk_merge(const struct multiplier *multiplier, const struct bulk_node *node,
                struct workspace workspace);

#endif
