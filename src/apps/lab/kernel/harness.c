#include "apps/lab/kernel/harness.h"

#include <stdlib.h>

#include "apps/lab/kernel/cuda/kernels.h"
#include "base/count.h"
#include "base/os/clock.h"
#include "base/os/machine.h"
#include "base/os/memory_limit.h"
#include "sum/cuda/launcher.h"

/* A kernel runs in pieces of this many simple elements, each a small fraction of a second. */
#define PIECE_OF_CPU_THREAD (UINT64_C(1) << 24)
#define PIECE_OF_CARD_THREAD (UINT64_C(1) << 16)
#define PIECE_OF_CARD (UINT64_C(1) << 34)

static const char *const names_in_image[] = {[KERNEL_REDUCE] = "reduce",
                                             [KERNEL_CUBES] = "cubes",
                                             [KERNEL_DISTANCE] = "distance",
                                             [KERNEL_NBODY] = "nbody"};

milu_status harness_init(struct context *context, struct harness *harness, enum kernel_id kernel) {
    *harness = (struct harness){.context = context, .kernel = kernel, .reports = true};
    if (context->device.kind == DEVICE_OPENCL)
        return context_fail(
            context, MILU_DEVICE,
            "of the kernels, only integral runs on OpenCL; use --device cpu or gpu");
    if (context->device.kind != DEVICE_GPU)
        return MILU_OK;
    if (context->device.workers > 1)
        return context_fail(context, MILU_DEVICE,
                            "of the kernels, only integral runs on several cards; name one");
    struct device_choice workers;
    TRY(card_workers(context, &workers));
    harness->on_card = true;
    TRY(card_open(context, &harness->card, workers.index[0]));
    TRY(cuda_load(context, &harness->card_kernel, &lab_image, names_in_image[kernel]));
    return cuda_choose_shape(context, &harness->seconds, &harness->card, harness->card_kernel,
                             kernel == KERNEL_NBODY ? 64 : 256);
}

/* An integrated card keeps its copy of the arrays in the host's memory too. */
static milu_status check_memory(struct harness *harness, uint64_t bytes) {
    uint64_t physical_bytes = harness->on_card && harness->card.integrated ? 2 * bytes : bytes;
    struct memory_limit physical =
        memory_limit_less(memory_limit_physical(0), machine_resident_bytes());
    struct memory_limit limit = memory_limit_tighter(physical, memory_limit_mappable());
    if (bytes > limit.bytes || physical_bytes > physical.bytes)
        return context_fail(harness->context, MILU_NO_MEMORY,
                            "the arrays need %s and %s, or give a smaller --size",
                            count_bytes(physical_bytes).text,
                            memory_limit_text(bytes > limit.bytes ? limit : physical).text);
    if (harness->on_card && bytes > harness->card.free_bytes)
        return context_fail(harness->context, MILU_NO_MEMORY,
                            "the arrays need %s and %s has %s available; give a smaller --size",
                            count_bytes(bytes).text, harness->card.name,
                            count_bytes(harness->card.free_bytes).text);
    return MILU_OK;
}

/* Less work than this is done before other threads have woken. */
static int threads_for(const struct harness *harness, uint64_t work) {
    return work < 1 << 12 ? 1 : harness->context->threads;
}

/* The threads that will use the pages touch them first, so that no page fault is timed. */
static milu_status allocate_one(struct harness *harness, struct array *array, uint64_t count) {
    double *host = malloc(count * sizeof *host);
    *array = (struct array){host, harness->on_card ? NULL : host, count};
    if (!host)
        return memory_limit_refused(harness->context, count * sizeof *host);
#pragma omp parallel for num_threads(threads_for(harness, count))
    for (uint64_t i = 0; i < count; i++)
        host[i] = 0;
    TRY(context_poll(harness->context));
    if (!harness->on_card)
        return MILU_OK;
    return cuda_check(harness->context,
                      cuda_api->allocate((void **)&array->device, count * sizeof *host),
                      "allocating the arrays");
}

milu_status harness_allocate(struct harness *harness, uint64_t count0, uint64_t count1,
                             uint64_t count2) {
    const uint64_t counts[HARNESS_ARRAYS_MAX] = {count0, count1, count2};
    TRY(check_memory(harness, (count0 + count1 + count2) * sizeof(double)));
    double lap = clock_seconds();
    for (int i = 0; i < HARNESS_ARRAYS_MAX && counts[i]; i++)
        TRY(allocate_one(harness, &harness->arrays[i], counts[i]));
    harness->seconds.allocate += sum_lap(&lap);
    return MILU_OK;
}

static milu_status copy(struct harness *harness, double *to, const double *from, uint64_t count,
                        double *seconds, double *bytes) {
    if (harness->on_card) {
        double lap = clock_seconds();
        TRY(cuda_finish(harness->context, cuda_api->copy(to, from, count * sizeof *to, NULL), NULL,
                        "copying an array"));
        *seconds += sum_lap(&lap);
        *bytes += (double)(count * sizeof *to);
    }
    return context_poll(harness->context);
}

milu_status harness_copy_in(struct harness *harness, const struct array *array) {
    return copy(harness, array->device, array->host, array->count, &harness->seconds.copy_in,
                &harness->bytes_in);
}

milu_status harness_copy_out(struct harness *harness, const struct array *array) {
    return copy(harness, array->host, array->device, array->count, &harness->seconds.copy_out,
                &harness->bytes_out);
}

static uint64_t piece_elements(const struct harness *harness, uint64_t cost) {
    if (!harness->on_card)
        return (uint64_t)harness->context->threads * ceil_div(PIECE_OF_CPU_THREAD, cost);
    uint64_t threads = harness->seconds.grid * harness->seconds.block;
    return word_min(threads * ceil_div(PIECE_OF_CARD_THREAD, cost), PIECE_OF_CARD / cost);
}

static milu_status launch(struct harness *harness, struct kernel_arguments *arguments) {
    cuda_error queued =
        cuda_api->launch(harness->card_kernel, (unsigned)harness->seconds.grid,
                         (unsigned)harness->seconds.block, (void *[]){arguments}, 0, NULL);
    return cuda_finish(harness->context, queued, NULL, "running the kernel");
}

milu_status harness_run(struct harness *harness, harness_loop *loop,
                        struct kernel_arguments arguments, uint64_t cost) {
    uint64_t piece = piece_elements(harness, cost);
    for (arguments.first = 0; arguments.first < arguments.size; arguments.first = arguments.last) {
        arguments.last = word_min(arguments.first + piece, arguments.size);
        double lap = clock_seconds();
        if (harness->on_card)
            TRY(launch(harness, &arguments));
        else
            loop(&arguments, threads_for(harness, arguments.size * cost));
        harness->seconds.kernel += sum_lap(&lap);
        if (harness->reports)
            context_report(harness->context, "kernel",
                           (double)arguments.last / (double)arguments.size);
        TRY(context_poll(harness->context));
    }
    return MILU_OK;
}

void harness_clear(struct harness *harness) {
    for (int i = 0; i < HARNESS_ARRAYS_MAX; i++) {
        if (harness->on_card && harness->arrays[i].device)
            cuda_api->release(harness->arrays[i].device);
        free(harness->arrays[i].host);
    }
}
