#include "sum/cpu/runner.h"

#include "base/thread_pool.h"
#include "base/word.h"
#include "sum/cpu/bellard_kernel.h"
#include "sum/cpu/chunk_kernel.h"

enum { SLICES_PER_REPORT = 64 };

struct queue {
    struct context *context;
    struct sum_kernel kernel;
    const struct sum_job *job;
    uint64_t first, last;
    uint64_t next; /* the first unit that no thread has taken */

    struct mutex lock; /* over the total */
    struct accumulator total;
};

static struct sum_kernel choose_kernel(const struct sum_job *job, enum isa isa) {
    return job->formula == SUM_BELLARD ? bellard_kernel(isa) : chunk_kernel(isa);
}

static void drain(void *self, int thread) {
    struct queue *queue = self;
    struct context *context = queue->context;
    const struct sum_kernel kernel = queue->kernel;
    bool reports = thread == 0 && !queue->job->silent;
    struct accumulator share = {0};
    for (uint64_t taken = 0; !context_cancelled(context); taken++) {
        uint64_t first = __atomic_fetch_add(&queue->next, kernel.slice, __ATOMIC_RELAXED);
        if (first >= queue->last)
            break;
        if (reports && taken % SLICES_PER_REPORT == 0)
            context_report(context, sum_phase(queue->job),
                           (double)(first - queue->first) / (double)(queue->last - queue->first));
        kernel.add(&share, queue->job, first, word_min(first + kernel.slice, queue->last));
    }
    mutex_lock(&queue->lock);
    accumulator_add(&queue->total, &share);
    mutex_unlock(&queue->lock);
}

milu_status sum_range_cpu(struct context *context, struct accumulator *sum,
                          const struct sum_job *job, uint64_t first, uint64_t last) {
    struct queue queue = {.context = context,
                          .kernel = choose_kernel(job, context->isa),
                          .job = job,
                          .first = first,
                          .last = last,
                          .next = first};
    int threads = last - first >= 2 * queue.kernel.slice ? context->threads : 1;
    if (context->openmp_region)
        context->openmp_region(threads, drain, &queue);
    else
        thread_pool_run(context, threads, drain, &queue);
    TRY(context_poll(context));
    accumulator_add(sum, &queue.total);
    return MILU_OK;
}
