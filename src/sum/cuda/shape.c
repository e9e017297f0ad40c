#include "sum/cuda/shape.h"

#include <cuda_runtime_api.h>

#include "sum/launch.h"

milu_status shape_choose(struct context *context, struct sum_seconds *seconds,
                         const struct card *card, const void *kernel, int default_block) {
    TRY(launch_check_block(context, card->name, (uint64_t)card->block_max));
    if (context->device.grid > (uint64_t)card->grid_max)
        return context_fail(context, MILU_INVALID,
                            "--grid is too large; %s takes at most %d blocks in a launch",
                            card->name, card->grid_max);
    int block = context->device.block ? (int)context->device.block : default_block, resident;
    TRY(card_check(context,
                   cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, kernel, block, 0),
                   "loading the kernel"));
    seconds->block = (uint64_t)block;
    seconds->grid = context->device.grid
                        ? context->device.grid
                        : word_max((uint64_t)resident, 1) * (uint64_t)card->multiprocessors;
    return MILU_OK;
}
