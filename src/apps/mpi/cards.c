#include "apps/mpi/cards.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/run_clock.h"

/* The driver hangs on a broken card. A sound one starts sooner than this, even for many ranks. */
enum { LISTING_SECONDS = 120 };

static milu_status list_usable(struct context *context, struct card_list *list, bool useful) {
    enum device_kind kind = context->device.kind;
    struct device_choice usable = {0};
    *list = (struct card_list){.required = kind == DEVICE_GPU};
    if (list->required ||
        (kind == DEVICE_AUTO && useful && card_count(context, &(int){0}) == MILU_OK))
        TRY(card_workers(context, &usable));
    for (; list->count < usable.workers; list->count++) {
        struct card_entry *entry = &list->entries[list->count];
        entry->index = usable.index[list->count];
        TRY(card_identify(context, &entry->uuid, entry->index));
    }
    return MILU_OK;
}

/* `lists` has room for a pointer for each rank. */
static milu_status assign_by_machine(struct cluster *cluster, struct card_list **lists,
                                     enum card_policy policy) {
    struct member *members = cluster->members;
    for (int leader = 0; leader < cluster->world.size; leader++) {
        if (members[leader].node.leader != leader)
            continue;
        int count = 0;
        for (int rank = leader; rank < cluster->world.size && count < members[leader].node.ranks;
             rank++)
            if (members[rank].node.leader == leader)
                lists[count++] = &members[rank].cards;
        TRY(card_assign(cluster->world.context, lists, count, policy));
    }
    return MILU_OK;
}

static milu_status receive_list(struct world *world, struct member *member, int rank) {
    if (world_wait(world, &rank, TAG_REPLY, &member->cards, sizeof member->cards,
                   run_clock_seconds() + LISTING_SECONDS))
        return MILU_OK;
    TRY(context_poll(world->context));
    return context_fail(world->context, MILU_DEVICE,
                        "rank %d on %s has not listed its cards in %d s; check nvidia-smi there",
                        rank, member->host, LISTING_SECONDS);
}

static milu_status assign_to_all(struct cluster *cluster, enum card_policy policy) {
    struct world *world = &cluster->world;
    struct member *members = cluster->members;
    members[0].cards = cluster->cards;
    for (int rank = 1; rank < world->size; rank++)
        TRY(receive_list(world, &members[rank], rank));
    struct card_list **lists = calloc((size_t)world->size, sizeof(struct card_list *));
    if (!lists)
        return context_fail(world->context, MILU_NO_MEMORY, "no memory for the list of ranks");
    milu_status status = assign_by_machine(cluster, lists, policy);
    free(lists);
    TRY(status);
    cluster->cards = members[0].cards;
    for (int rank = 1; rank < world->size; rank++)
        world_send(world, rank, TAG_ORDER, &members[rank].cards, sizeof cluster->cards);
    return MILU_OK;
}

static void narrow_device(struct device_choice *device, const struct card_list *cards) {
    if (cards->count == 0 && device->kind == DEVICE_AUTO)
        device->kind = DEVICE_CPU;
    if (cards->count > 0)
        device->workers = cards->count;
    for (int i = 0; i < cards->count; i++)
        device->index[i] = cards->entries[i].index;
}

milu_status cards_assign(struct cluster *cluster, enum card_policy policy, bool useful) {
    struct world *world = &cluster->world;
    struct card_list *own = &cluster->cards;
    TRY(list_usable(world->context, own, useful));
    if (world->rank == 0) {
        TRY(assign_to_all(cluster, policy));
    } else {
        world_send(world, 0, TAG_REPLY, own, sizeof *own);
        TRY(world_receive(world, 0, TAG_ORDER, own, sizeof *own));
    }
    narrow_device(&world->context->device, own);
    return MILU_OK;
}

/* As nvidia-smi -L prints it, after "GPU-" or "MIG-". */
static json_t *uuid_text(const struct card_uuid *uuid) {
    char text[40];
    for (size_t i = 0, length = 0; i < sizeof uuid->bytes; i++) {
        bool dash = i == 4 || i == 6 || i == 8 || i == 10;
        length += (size_t)snprintf(text + length, sizeof text - length, "%s%02x", dash ? "-" : "",
                                   uuid->bytes[i]);
    }
    return json_string(text);
}

void cards_record(struct record *record, const struct card_list *cards) {
    record_set(record, "cards", json_array());
    for (int i = 0; i < cards->count; i++) {
        const struct card_entry *card = &cards->entries[i];
        json_t *entry = json_pack("{siso}", "index", card->index, "uuid", uuid_text(&card->uuid));
        record_append(record, "cards", entry);
    }
}
