#include "sum/cpu/runner.h"

#include "base/thread_pool.h"
#include "base/word.h"
#include "sum/cpu/kernel.h"

enum { SLICES_PER_REPORT = 64 };

const struct sum_kernel *sum_kernel_of(enum isa isa) {
    static const struct sum_kernel *const kernels[] =
        PER_ISA(&sum_kernel_portable, &sum_kernel_avx2, &sum_kernel_avx512, &sum_kernel_neon);
    return kernels[isa];
}

struct slice_queue {
    struct context *context;
    sum_adder *add;
    uint64_t slice;
    const struct sum_job *job;
    uint64_t first, last;
    uint64_t next; /* the first unit that no thread has taken */

    struct mutex lock; /* over the total */
    struct accumulator total;
};

static void drain(void *self, int thread) {
    struct slice_queue *queue = self;
    struct context *context = queue->context;
    bool reports = thread == 0 && !queue->job->silent;
    struct accumulator share = {0};
    for (uint64_t taken = 0; !context_cancelled(context); taken++) {
        uint64_t first = __atomic_fetch_add(&queue->next, queue->slice, __ATOMIC_RELAXED);
        if (first >= queue->last)
            break;
        if (reports && taken % SLICES_PER_REPORT == 0)
            context_report(context, sum_phase(queue->job),
                           (double)(first - queue->first) / (double)(queue->last - queue->first));
        queue->add(&share, queue->job, first, word_min(first + queue->slice, queue->last));
    }
    mutex_lock(&queue->lock);
    accumulator_add(&queue->total, &share);
    mutex_unlock(&queue->lock);
}

milu_status sum_range_cpu(struct context *context, struct accumulator *sum,
                          const struct sum_job *job, uint64_t first, uint64_t last) {
    const struct sum_kernel *kernel = sum_kernel_of(context->isa);
    bool bellard = job->formula == SUM_BELLARD;
    struct slice_queue queue = {.context = context,
                                .add = bellard ? kernel->bellard : kernel->chunks,
                                .slice = bellard ? BELLARD_SLICE : CHUNK_SLICE,
                                .job = job,
                                .first = first,
                                .last = last,
                                .next = first};
    int threads = last - first >= 2 * queue.slice ? context->threads : 1;
    if (context->openmp_region)
        context->openmp_region(threads, drain, &queue);
    else
        thread_pool_run(context, threads, drain, &queue);
    TRY(context_poll(context));
    accumulator_add(sum, &queue.total);
    return MILU_OK;
}
