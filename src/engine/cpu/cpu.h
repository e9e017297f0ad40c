/* The engine that keeps its numbers in host memory. */
#ifndef MILU_ENGINE_CPU_CPU_H
#define MILU_ENGINE_CPU_CPU_H

#include "engine/registry.h"

extern const struct backend cpu_backend;

milu_status cpu_engine_open(struct engine **engine, const struct engine_setup *setup);

#endif
