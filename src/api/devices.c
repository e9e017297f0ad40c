#include <stdio.h>

#include "api/call.h"
#include "base/card.h"
#include "base/os/machine.h"
#include "sum/opencl_device.h"

struct listing {
    milu_device *devices;
    size_t capacity, *count;
};

/* Adds the device "KIND:INDEX", or just "KIND" if the index is negative. */
static void add(const struct listing *listing, const char *kind, int index, const char *name,
                uint64_t memory_bytes, uint64_t processors) {
    size_t place = (*listing->count)++;
    if (place >= listing->capacity)
        return;
    milu_device *device = &listing->devices[place];
    *device = (milu_device){.memory_bytes = memory_bytes, .processors = processors};
    snprintf(device->id, sizeof device->id, index < 0 ? "%s" : "%s:%d", kind, index);
    snprintf(device->name, sizeof device->name, "%s", name);
}

/* A machine without a driver or a card just lists none. A computation on "gpu" gives the reason. */
static milu_status add_cards(struct context *context, const struct listing *listing) {
    struct context ignored;
    int count;
    context_init(&ignored);
    if (card_count(&ignored, &count) != MILU_OK)
        return MILU_OK;
    for (int index = 0; index < count; index++) {
        struct card card;
        TRY(card_describe(context, &card, index));
        add(listing, "gpu", index, card.name, card.memory_bytes, (uint64_t)card.multiprocessors);
    }
    return MILU_OK;
}

static void add_opencl(const struct listing *listing) {
    struct opencl_devices found;
    struct context ignored;
    context_init(&ignored);
    int count = opencl_list(&ignored, &found) == MILU_OK ? found.count : 0;
    for (int index = 0; index < count; index++) {
        const struct opencl_device *device = &found.entries[index];
        if (!device->unusable)
            add(listing, "opencl", index, device->name, device->memory_bytes,
                device->compute_units);
    }
}

static milu_status list(milu_context *handle, const void *arguments) {
    const struct listing *listing = arguments;
    TRY(handle_require(handle, listing->devices || listing->capacity == 0, "the list"));
    TRY(handle_require(handle, listing->count != NULL, "the place for the count"));
    *listing->count = 0;
    add(listing, "cpu", -1, machine_cpu_name().text, machine_memory_installed(),
        (uint64_t)machine_cpus());
    TRY(add_cards(&handle->context, listing));
    add_opencl(listing);
    return MILU_OK;
}

milu_status milu_devices(milu_context *handle, milu_device *devices, size_t capacity,
                         size_t *count) {
    return call_library(handle, list, &(struct listing){devices, capacity, count});
}
