#ifndef MILU_ENGINE_GPU_FOUR_STEP_H
#define MILU_ENGINE_GPU_FOUR_STEP_H

#include "mul/four_step.h"

/* Opens with an engine of gpu_engine_open. Its steps take their memory from that engine's capacity.
 */
extern const struct four_step_table four_step_gpu;

#endif
