#include "run/plan/memory.h"

#include <stdio.h>

#include "base/count.h"

struct memory_limit plan_memory_unclaimed(const struct plan_memory *memory) {
    return memory_limit_less(memory->physical, memory->files + memory->card);
}

void plan_memory_claim(struct plan_memory *memory, uint64_t files, uint64_t card) {
    memory->files += files;
    memory->card += card;
    memory->limit = memory_limit_tighter(memory->limit, plan_memory_unclaimed(memory));
}

milu_status plan_memory_refuse(struct context *context, const struct plan_memory *memory,
                               const char *need, const char *remedy) {
    if (memory->limit.source != memory->physical.source || memory->files + memory->card == 0)
        return context_fail(context, MILU_NO_MEMORY, "%s and %s, or %s", need,
                            memory_limit_text(memory->limit).text, remedy);
    char files[96] = "", card[96] = "";
    if (memory->files)
        snprintf(files, sizeof files, ", plus %s for files that tmpfs or ramfs holds in memory",
                 count_bytes(memory->files).text);
    if (memory->card)
        snprintf(card, sizeof card, ", plus %s for the integrated GPU",
                 count_bytes(memory->card).text);
    return context_fail(context, MILU_NO_MEMORY, "%s%s%s, and %s, or %s", need, files, card,
                        memory_limit_text(memory->physical).text,
                        memory->files ? "put the files on a disk" : remedy);
}
