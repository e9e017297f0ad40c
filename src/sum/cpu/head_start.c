#include "sum/cpu/head_start.h"

#include <stdlib.h>

#include "base/word.h"
#include "sum/cpu/kernel.h"

/* Whole batches for every kernel, which keep a helper from the next region for some microseconds.
 */
enum { IDLE_SLICE = BELLARD_SLICE / 8 };

struct share {
    struct accumulator sum;
    char apart[64]; /* from the next one's cache lines */
};

static bool add_slice(void *work, int helper) {
    struct head_start *head = work;
    uint64_t first = __atomic_fetch_add(&head->next, IDLE_SLICE, __ATOMIC_RELAXED);
    if (first >= head->job.units)
        return false;
    sum_kernel_of(head->context->isa)
        ->bellard(&head->shares[helper].sum, &head->job, first,
                  word_min(first + IDLE_SLICE, head->job.units));
    return true;
}

void head_start_begin(struct head_start *head, const struct context *context,
                      const struct sum_job *job) {
    int helpers = (int)word_min((uint64_t)context->threads - 1, IDLE_HELPERS_MAX);
    *head = (struct head_start){context, *job, .idle = {add_slice, head, helpers}};
    head->shares = helpers > 0 ? calloc((size_t)helpers, sizeof *head->shares) : NULL;
    if (head->shares)
        thread_pool_start_idle(context, &head->idle);
}

struct sum_prefix head_start_end(struct head_start *head) {
    struct sum_prefix prefix = {0};
    if (!head->shares)
        return prefix;
    thread_pool_stop_idle(head->context, &head->idle);
    prefix.units = word_min(head->next, head->job.units);
    for (int i = 0; i < head->idle.helpers; i++)
        accumulator_add(&prefix.sum, &head->shares[i].sum);
    free(head->shares);
    *head = (struct head_start){0};
    return prefix;
}
