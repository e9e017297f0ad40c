/* Bipartite matching by augmenting paths, with a limit on the users of a card. Each process in turn
 * is placed under the lowest limit that has a path, which keeps the busiest card as idle as it can
 * be. Where all processes see the same cards, that assigns them round-robin. */
#include "base/card_assign.h"

#include <stdlib.h>
#include <string.h>

struct shared_card {
    struct card_uuid uuid;
    int users;
    bool visited;                  /* by the current search for a path */
    const struct process *adopter; /* the one user of a card that was left over */
};

struct process {
    struct card_list *list;
    struct shared_card *sees[DEVICE_WORKERS_MAX]; /* the card of each entry of the list */
    struct shared_card *matched;
    int adopted;
};

struct matching {
    struct process *processes;
    struct shared_card *cards;
    int process_count, card_count;
};

static struct shared_card *find_or_add(struct matching *matching, const struct card_uuid *uuid) {
    for (int i = 0; i < matching->card_count; i++)
        if (memcmp(&matching->cards[i].uuid, uuid, sizeof *uuid) == 0)
            return &matching->cards[i];
    matching->cards[matching->card_count].uuid = *uuid;
    return &matching->cards[matching->card_count++];
}

/* Gives the process a card with fewer than `limit` users, or else the place of another process that
 * can be moved in the same way. */
static bool augment(struct matching *matching, struct process *process, int limit) {
    for (int i = 0; i < process->list->count; i++) {
        if (process->sees[i]->users < limit) {
            process->matched = process->sees[i];
            process->matched->users++;
            return true;
        }
    }
    for (int i = 0; i < process->list->count; i++) {
        struct shared_card *card = process->sees[i];
        if (card->visited)
            continue;
        card->visited = true;
        for (int j = 0; j < matching->process_count; j++) {
            struct process *other = &matching->processes[j];
            if (other->matched == card && augment(matching, other, limit)) {
                process->matched = card;
                return true;
            }
        }
    }
    return false;
}

static void match(struct matching *matching, struct process *process) {
    int limit_max = process->list->required ? matching->process_count : 1;
    for (int limit = 1; limit <= limit_max; limit++) {
        for (int i = 0; i < matching->card_count; i++)
            matching->cards[i].visited = false;
        if (augment(matching, process, limit))
            return;
    }
}

/* The card's place in the process's list, or -1. */
static int position(const struct process *process, const struct shared_card *card) {
    for (int i = 0; i < process->list->count; i++)
        if (process->sees[i] == card)
            return i;
    return -1;
}

/* Of the processes that see the card, the one with the fewest extra cards takes it. */
static void adopt(struct matching *matching, struct shared_card *card) {
    struct process *adopter = NULL;
    for (int i = 0; i < matching->process_count; i++) {
        struct process *process = &matching->processes[i];
        if (position(process, card) >= 0 && (!adopter || process->adopted < adopter->adopted))
            adopter = process;
    }
    if (adopter)
        adopter->adopted++;
    card->adopter = adopter;
    card->users = 1;
}

/* A card that the list names twice is kept once. */
static void keep_assigned(const struct process *process) {
    struct card_list *list = process->list;
    int kept = 0;
    for (int i = 0; i < list->count; i++) {
        const struct shared_card *card = process->sees[i];
        if ((card == process->matched || card->adopter == process) &&
            position(process, card) == i) {
            list->entries[kept] = list->entries[i];
            list->entries[kept++].users = card->users;
        }
    }
    list->count = kept;
}

static void assign(struct matching *matching, struct card_list *const *lists,
                   enum card_policy policy) {
    struct process *processes = matching->processes;
    for (int i = 0; i < matching->process_count; i++) {
        processes[i].list = lists[i];
        for (int j = 0; j < lists[i]->count; j++)
            processes[i].sees[j] = find_or_add(matching, &lists[i]->entries[j].uuid);
    }
    for (int i = 0; i < matching->process_count; i++)
        if (lists[i]->required)
            match(matching, &processes[i]);
    for (int i = 0; i < matching->process_count; i++)
        if (!lists[i]->required)
            match(matching, &processes[i]);
    for (int i = 0; i < matching->card_count; i++)
        if (policy == CARDS_ALL_USED && matching->cards[i].users == 0)
            adopt(matching, &matching->cards[i]);
    for (int i = 0; i < matching->process_count; i++)
        keep_assigned(&processes[i]);
}

milu_status card_assign(struct context *context, struct card_list *const *lists, int count,
                        enum card_policy policy) {
    struct matching matching = {
        .processes = calloc((size_t)count, sizeof *matching.processes),
        .cards = calloc((size_t)count * DEVICE_WORKERS_MAX, sizeof *matching.cards),
        .process_count = count};
    bool allocated = matching.processes && matching.cards;
    if (allocated)
        assign(&matching, lists, policy);
    free(matching.processes);
    free(matching.cards);
    return allocated ? MILU_OK
                     : context_fail(context, MILU_NO_MEMORY, "no memory for the list of cards");
}
