/* Sums on CUDA cards. */
#ifndef MILU_SUM_CUDA_LAUNCHER_H
#define MILU_SUM_CUDA_LAUNCHER_H

#include "base/cuda/api.h"
#include "sum/launch.h"

extern const struct launcher launcher_cuda;

/* Sets seconds->grid and seconds->block for the open card, as the context asks or else to as many
 * blocks as the card holds at once. MILU_INVALID names a limit that is passed. */
milu_status cuda_choose_shape(struct context *context, struct sum_seconds *seconds,
                              const struct card *card, cuda_kernel kernel, int default_block);

#endif
