/* Plans pi for the first rank of a cluster that need not exist, and prints that as JSON:
 *
 *     bench_rank_plan DIGITS RANKS MEMORY THREADS
 *     bench_rank_plan DIGITS RANKS MEMORY gpu CARD_MEMORY
 *
 * Each rank has a machine to itself. A rank with a card also has a disk of any size. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/count.h"
#include "base/os/file_system.h"
#include "base/os/memory_limit.h"
#include "constants/constants.h"
#include "engine/registry.h"
#include "run/digits.h"

static uint64_t digits, machine_bytes, card_bytes;

__typeof__(memory_limit_physical) wrap_memory __asm__("__wrap_memory_limit_physical");
__typeof__(file_system_of_path) wrap_disk __asm__("__wrap_file_system_of_path");

struct memory_limit wrap_memory(uint64_t own_files) {
    (void)own_files;
    return (struct memory_limit){machine_bytes, LIMIT_MACHINE};
}

int wrap_disk(struct file_system *disk, const char *path) {
    (void)path;
    *disk = (struct file_system){.free_bytes = FILE_SYSTEM_UNLIMITED,
                                 .free_inodes = FILE_SYSTEM_UNLIMITED,
                                 .block_bytes = 4096};
    return 0;
}

static milu_status start_card(struct context *context, struct device_memory *memory) {
    (void)context;
    *memory = (struct device_memory){.free_bytes = card_bytes};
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

static milu_status plan_rank(struct context *context, struct plan_needs *needs, int argc,
                             char **argv) {
    static const struct link_table table = {.gather = gather, .broadcast = broadcast};
    struct link link = {
        .table = &table, .context = context, .machine_ranks = 1, .is_with_first = true};
    struct digits_request request = {.constant = &constant_pi, .base = 10, .limits.link = &link};
    struct backend card = *backend_of(DEVICE_GPU);
    uint64_t ranks, threads = 16;
    bool has_card = argc == 6 && strcmp(argv[4], "gpu") == 0;
    if (argc != 5 && !has_card)
        return context_fail(context, MILU_INVALID,
                            "give DIGITS RANKS MEMORY, and THREADS or gpu CARD_MEMORY");
    TRY(count_parse(context, &digits, argv[1]));
    TRY(count_parse(context, &ranks, argv[2]));
    TRY(count_parse_bytes(context, &machine_bytes, argv[3]));
    TRY(has_card ? count_parse_bytes(context, &card_bytes, argv[5])
                 : count_parse(context, &threads, argv[4]));
    if (ranks < 2 || ranks > 1000000 || threads < 1 || threads > 1000)
        return context_fail(context, MILU_INVALID, "give 2 to 1m ranks of 1 to 1k threads");
    request.digits = digits;
    link.ranks = (unsigned)ranks;
    context->threads = (int)threads;
    context->device = (struct device_choice){.kind = has_card ? DEVICE_GPU : DEVICE_CPU};
    card.start = start_card;
    request.limits.backend = has_card ? &card : NULL;
    request.limits.scratch = folders_one(has_card ? "." : NULL);
    return digits_plan(context, needs, &request);
}

int main(int argc, char **argv) {
    struct context context;
    struct plan_needs needs = {0};
    context_init(&context);
    milu_status status = plan_rank(&context, &needs, argc, argv);
    if (status != MILU_OK && status != MILU_NO_MEMORY) {
        fprintf(stderr, "bench_rank_plan: %s\n", context.message);
        return 2;
    }
    printf("{\"digits\": %" PRIu64 ", \"fits\": %s, \"memory_bytes\": %" PRIu64
           ", \"gpu_memory_bytes\": %" PRIu64 ", \"disk_bytes\": %" PRIu64
           ", \"moved_bytes\": %" PRIu64 ", \"sent_bytes\": %" PRIu64 ", \"exchanges\": %" PRIu64
           ", \"model_seconds\": %.1f}\n",
           digits, status == MILU_OK ? "true" : "false", needs.memory_bytes, needs.gpu_memory_bytes,
           needs.disk_bytes, traffic_bytes(needs.moved), needs.sent_bytes, needs.exchanges,
           needs.model_seconds);
    return 0;
}
