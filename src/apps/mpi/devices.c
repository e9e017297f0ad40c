/* What `milu devices` says of each machine, and what each rank would get there. */
#include <stdlib.h>

#include "apps/cli/commands.h"
#include "apps/mpi/cards.h"

/* The first rank of a machine describes it. */
static milu_status describe(struct cluster *cluster, json_t **description) {
    struct session own = cluster->session;
    own.record = (struct record){.object = *description = json_object()};
    if (cluster->node.rank > 0)
        return MILU_OK;
    record_set_text(&own.record, "host", cluster->world.host);
    return devices_command.run(&own);
}

static milu_status serve(struct cluster *cluster) {
    struct world *world = &cluster->world;
    json_t *description;
    TRY(cards_assign(cluster, CARDS_ALL_USED, true));
    milu_status status = describe(cluster, &description);
    size_t bytes = json_dumpb(description, NULL, 0, 0);
    char *text = malloc(bytes + 1);
    if (status == MILU_OK && !text)
        status = context_fail(world->context, MILU_NO_MEMORY, "out of memory");
    if (status == MILU_OK) {
        json_dumpb(description, text, bytes, 0);
        world_send(world, 0, TAG_REPLY, &bytes, sizeof bytes);
        world_send(world, 0, TAG_REPLY, text, bytes);
        status = world_receive(world, 0, TAG_ORDER, NULL, 0);
    }
    free(text);
    json_decref(description);
    return status;
}

static milu_status hear(struct world *world, json_t **description, int rank) {
    size_t bytes;
    *description = NULL;
    TRY(world_receive(world, rank, TAG_REPLY, &bytes, sizeof bytes));
    char *text = malloc(bytes);
    if (!text)
        return context_fail(world->context, MILU_NO_MEMORY, "out of memory");
    milu_status status = world_receive(world, rank, TAG_REPLY, text, bytes);
    if (status == MILU_OK)
        *description = json_loadb(text, bytes, 0, NULL);
    free(text);
    return status;
}

static json_t *ranks_of(const struct cluster *cluster, int leader) {
    json_t *ranks = json_array();
    for (int rank = leader; rank < cluster->world.size; rank++) {
        const struct member *member = &cluster->members[rank];
        if (member->node.leader != leader)
            continue;
        struct record entry = {.object =
                                   json_pack("{sisi}", "rank", rank, "threads", member->threads)};
        cards_record(&entry, &member->cards);
        json_array_append_new(ranks, entry.object);
    }
    return ranks;
}

static milu_status lead(struct cluster *cluster) {
    struct record *record = &cluster->session.record;
    TRY(cards_assign(cluster, CARDS_ALL_USED, true));
    record_set(record, "nodes", json_array());
    for (int rank = 0; rank < cluster->world.size; rank++) {
        json_t *node;
        milu_status status = rank ? hear(&cluster->world, &node, rank) : describe(cluster, &node);
        if (status == MILU_OK && cluster->members[rank].node.leader == rank)
            record->incomplete |= json_object_set_new(node, "ranks", ranks_of(cluster, rank)) ||
                                  json_array_append(record_get(record, "nodes"), node);
        json_decref(node);
        TRY(status);
    }
    return MILU_OK;
}

static void print_rank(const struct record *rank) {
    int threads = (int)record_count(rank, "threads");
    printf("     rank %-3d %d thread%s", (int)record_count(rank, "rank"), threads,
           threads == 1 ? "" : "s");
    size_t i;
    json_t *entry;
    json_array_foreach(record_get(rank, "cards"), i, entry) {
        const struct record *card = &(struct record){.object = entry};
        printf(", gpu:%d (%s)", (int)record_count(card, "index"), record_text(card, "uuid"));
    }
    putchar('\n');
}

static void print(const struct session *session) {
    json_t *nodes = record_get(&session->record, "nodes"), *node, *entry;
    size_t i, j;
    json_array_foreach(nodes, i, node) {
        struct session machine = *session;
        machine.record.object = node;
        printf("%shost %s\n", i ? "\n" : "", record_text(&machine.record, "host"));
        json_array_foreach(record_get(&machine.record, "ranks"), j, entry) {
            print_rank(&(struct record){.object = entry});
        }
        devices_command.print(&machine);
    }
}

const struct mpi_command devices_mpi = {
    .base = &devices_command,
    .summary = "List the machines of the job, with their ranks and devices",
    .description =
        "Lists the threads and cards that each rank gets, and what 'milu devices' finds\n"
        "on the first rank of each machine. A card is listed under one rank only.",
    .examples = {{"mpirun -n 64 milu-mpi devices", "check a launch before a long job"}},
    .lead = lead,
    .serve = serve,
    .print = print,
};
