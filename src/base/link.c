#include "base/link.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/os/memory_limit.h"
#include "base/word.h"

static struct team everyone(const struct link *link) {
    return (struct team){0, link->ranks};
}

milu_status link_gather(struct context *context, struct link *link, void **all, const void *own,
                        size_t bytes) {
    *all = calloc(link_ranks(link), bytes);
    if (!*all)
        return memory_limit_refused(context, link_ranks(link) * bytes);
    if (!link) {
        memcpy(*all, own, bytes);
        return MILU_OK;
    }
    milu_status status = link->table->gather(link, everyone(link), *all, own, bytes);
    if (status != MILU_OK) {
        free(*all);
        *all = NULL;
    }
    return status;
}

milu_status link_broadcast(struct link *link, void *data, size_t bytes, unsigned from) {
    return link ? link->table->broadcast(link, everyone(link), data, bytes, from) : MILU_OK;
}

milu_status link_reduce(struct link *link, uint64_t *value, enum link_reduction reduction) {
    if (!link)
        return MILU_OK;
    uint64_t *all;
    TRY(link_gather(link->context, link, (void **)&all, value, sizeof *value));
    *value = all[0];
    for (unsigned rank = 1; rank < link->ranks; rank++)
        *value = reduction == LINK_MAX   ? word_max(*value, all[rank])
                 : reduction == LINK_MIN ? word_min(*value, all[rank])
                                         : *value + all[rank];
    free(all);
    return MILU_OK;
}

milu_status link_barrier(struct link *link) {
    return link_reduce(link, &(uint64_t){0}, LINK_MAX);
}

milu_status link_agree(struct link *link, milu_status status) {
    if (!link || status == MILU_CANCELLED)
        return status;
    uint64_t first = status == MILU_OK ? link->ranks : link->rank;
    link->failure_is_shared = false;
    TRY(link_reduce(link, &first, LINK_MIN));
    if (first == link->ranks)
        return MILU_OK;
    struct {
        milu_status status;
        char message[CONTEXT_MESSAGE_BYTES];
    } failure = {status, ""};
    snprintf(failure.message, sizeof failure.message, "%s%s%.700s", link->rank ? link->name : "",
             link->rank ? ": " : "", link->context->message);
    TRY(link_broadcast(link, &failure, sizeof failure, (unsigned)first));
    link->failure_is_shared = true;
    return context_fail(link->context, failure.status, "%s", failure.message);
}
