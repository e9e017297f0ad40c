#include "run/as_if.h"

#include "engine/registry.h"

/* The request's limit then decides. */
static milu_status start_boundless_card(struct context *context, struct device_memory *memory) {
    (void)context;
    *memory = (struct device_memory){.free_bytes = UINT64_MAX / 2};
    return MILU_OK;
}

/* Every other rank says what this one does. */
static milu_status gather(struct link *link, struct team team, void *all, const void *own,
                          size_t bytes) {
    (void)link;
    for (unsigned rank = 0; rank < team.size; rank++)
        memcpy((char *)all + rank * bytes, own, bytes);
    return MILU_OK;
}

static milu_status broadcast(struct link *link, struct team team, void *data, size_t bytes,
                             unsigned from) {
    (void)link, (void)team, (void)data, (void)bytes, (void)from;
    return MILU_OK;
}

milu_status digits_plan_as_if(struct context *context, struct plan_needs *plan,
                              const struct digits_request *request, unsigned ranks) {
    static const struct link_table echo = {.gather = gather, .broadcast = broadcast};
    struct link link = {.table = &echo,
                        .context = context,
                        .ranks = ranks,
                        .machine_ranks = 1,
                        .is_with_first = true};
    struct backend card = *backend_of(DEVICE_GPU);
    card.start = start_boundless_card;
    struct digits_request imagined = *request;
    imagined.limits.as_if = true;
    imagined.limits.link = ranks > 1 ? &link : NULL;

    struct device_choice *device = &context->device;
    if (request->limits.gpu_memory && device->kind == DEVICE_GPU) {
        imagined.limits.backend = &card;
        device->workers = device->workers ? device->workers : 1;
    } else if (ranks > 1 && device->kind == DEVICE_GPU) {
        *plan = (struct plan_needs){.device = DEVICE_GPU};
        return context_fail(context, MILU_INVALID,
                            "the ranks' cards need a size; add one, such as --gpu-memory 78Gi");
    } else if (ranks > 1 && device->kind == DEVICE_AUTO) {
        device->kind = DEVICE_CPU;
    }
    return digits_plan(context, plan, &imagined);
}
