/* The GPU engine on a CUDA card. */
#ifndef MILU_ENGINE_GPU_CUDA_CUDA_H
#define MILU_ENGINE_GPU_CUDA_CUDA_H

#include "engine/gpu/gpu.h"
#include "engine/registry.h"

extern const struct backend cuda_backend;

/* Takes card context->device.index[0], for use by the calling thread. A dry engine needs no card.
 * Digits may reach their stream as late as engine_wait. */
milu_status cuda_engine_open(struct engine **engine, const struct engine_setup *setup);

/* Card memory that the engine takes beside its capacity. */
uint64_t cuda_engine_overhead(const struct engine_setup *setup);

/* In a build without CUDA, opening it fails and says so. */
extern const struct queue_table cuda_queue_table;

#endif
