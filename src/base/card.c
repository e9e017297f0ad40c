#include "base/card.h"

#include "base/cuda/api.h"
#include "base/os/fork.h"

#define NO_DRIVER "no NVIDIA driver is installed; install one, or use --device cpu"

static struct fork_mark driver_started;

/* A host program's own CUDA code shares the thread's current context with ours, so that is saved
 * and restored. Selecting its device again would not do: that loses a context that the host made,
 * and starts one where it had none. */
static _Thread_local struct {
    bool saved;
    cuda_context host_context;
    int index;
} selection;

bool card_driver_is_inherited(void) {
    return fork_mark_is_inherited(&driver_started);
}

static milu_status require_cuda(struct context *context) {
    if (cuda_api)
        return MILU_OK;
    return context_fail(context, MILU_DEVICE,
                        "this milu was built without CUDA; install the toolkit and build again, or "
                        "use --device cpu");
}

/* Machine code runs on any driver from its toolkit's major version on. */
static milu_status require_driver(struct context *context, int *version) {
    TRY(require_cuda(context));
    if (card_driver_is_inherited())
        return context_fail(context, MILU_DEVICE,
                            "CUDA was started before this process was forked; fork first, or use "
                            "the CPU");
    cuda_error error = cuda_api->driver_version(version);
    if (error == CUDA_STUB_DRIVER || (error == CUDA_OK && *version == 0))
        return context_fail(context, MILU_DEVICE, NO_DRIVER);
    TRY(cuda_check(context, error, "reading the driver's version"));
    int needed =
        cuda_api->toolkit_version > CUDA_DRIVER_MIN ? cuda_api->toolkit_version : CUDA_DRIVER_MIN;
    if (*version / 1000 < needed / 1000)
        return context_fail(context, MILU_DEVICE,
                            "the NVIDIA driver is for CUDA %d.%d and this build needs %d; update "
                            "the driver, or use --device cpu",
                            *version / 1000, *version % 1000 / 10, needed / 1000);
    fork_mark_set(&driver_started);
    return MILU_OK;
}

milu_status card_count(struct context *context, int *count) {
    *count = 0;
    TRY(require_driver(context, &(int){0}));
    cuda_error error = cuda_api->count(count);
    if (error == CUDA_STUB_DRIVER)
        return context_fail(context, MILU_DEVICE, NO_DRIVER);
    if (error == CUDA_INCOMPLETE_DRIVER)
        return context_fail(context, MILU_DEVICE,
                            "the NVIDIA driver lacks functions that its version should have; "
                            "install it again, or use --device cpu");
    if (error == CUDA_NO_CARD || (error == CUDA_OK && *count == 0))
        return context_fail(context, MILU_DEVICE,
                            "the NVIDIA driver finds no card; check CUDA_VISIBLE_DEVICES, or use "
                            "--device cpu");
    return cuda_check(context, error, "counting the cards");
}

milu_status card_describe(struct context *context, struct card *card, int index) {
    *card = (struct card){.index = index};
    TRY(require_driver(context, &card->driver));
    card->runtime = cuda_api->toolkit_version;
    return cuda_check(context, cuda_api->describe(card, index), "reading the card's properties");
}

milu_status card_identify(struct context *context, struct card_uuid *uuid, int index) {
    TRY(card_count(context, &(int){0}));
    return cuda_check(context, cuda_api->identify(uuid, index), "reading the card's UUID");
}

milu_status card_open(struct context *context, struct card *card, int index) {
    TRY(card_describe(context, card, index));
    int capability = 10 * card->major + card->minor;
    if (capability < cuda_api->capability_min)
        return context_fail(
            context, MILU_DEVICE,
            "%s is sm_%d and this build starts at sm_%d; use --device cpu, or "
            "build milu with CMAKE_CUDA_ARCHITECTURES=%d and a toolkit that knows it",
            card->name, capability, cuda_api->capability_min, capability);
    size_t free_bytes, total_bytes;
    TRY(card_select(context, index));
    TRY(cuda_check(context, cuda_api->memory_info(&free_bytes, &total_bytes), "starting the card"));
    card->free_bytes = free_bytes;
    return MILU_OK;
}

milu_status card_select(struct context *context, int index) {
    TRY(require_cuda(context));
    if (!selection.saved)
        selection.saved = cuda_api->context_get(&selection.host_context) == CUDA_OK;
    selection.index = index;
    return cuda_check(context, cuda_api->select(index), "starting the card");
}

void card_reach_peer(int index) {
    if (index != selection.index)
        cuda_api->peer_enable(index);
}

int card_give_back(void) {
    if (!selection.saved)
        return CARD_NONE;
    selection.saved = false;
    cuda_api->context_set(selection.host_context);
    return selection.index;
}

milu_status card_workers(struct context *context, struct device_choice *workers) {
    int count;
    TRY(card_count(context, &count));
    *workers = context->device;
    workers->kind = DEVICE_GPU;
    if (workers->workers == 0)
        for (; workers->workers < count && workers->workers < DEVICE_WORKERS_MAX;
             workers->workers++)
            workers->index[workers->workers] = workers->workers;
    for (int i = 0; i < workers->workers; i++)
        if (workers->index[i] >= count)
            return context_fail(context, MILU_DEVICE,
                                "there is no card %d, the last is %d; see milu devices",
                                workers->index[i], count - 1);
    return MILU_OK;
}
