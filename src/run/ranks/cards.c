#include "run/ranks/cards.h"

#include <math.h>
#include <stdlib.h>

#include "base/card.h"
#include "base/os/machine.h"
#include "base/os/memory_limit.h"
#include "base/thread_link.h"

/* A shorter run on one card would gain less from the others than they take to start. */
#define SHARED_SECONDS_MIN 5.0

void cards_choose(struct context *context, struct device_choice *devices,
                  const struct digits_request *request) {
    struct device_choice asked = *devices = context->device;
    if (request->limits.link)
        devices->workers = 1;
    if (devices->workers || asked.kind != DEVICE_GPU || card_workers(context, devices) != MILU_OK ||
        devices->workers < 2)
        return;
    struct plan_needs alone, shared;
    context->device.workers = 1;
    context->device.index[0] = devices->index[0];
    bool fits_one = digits_plan(context, &alone, request) == MILU_OK;
    context->device = asked;
    if (fits_one && (alone.model_seconds < SHARED_SECONDS_MIN ||
                     cards_run(context, devices, &shared, NULL, request, NULL) != MILU_OK ||
                     shared.model_seconds >= alone.model_seconds))
        devices->workers = 1;
}

struct job {
    const struct device_choice *devices;
    const struct digits_request *request;
    const struct digit_sink *sink;
    bool computes;
    uint64_t resident;
    struct digits_result results[DEVICE_WORKERS_MAX];
};

/* Plans count what the drivers keep, so all of them start first. */
static milu_status start_card(struct link *link, struct job *job) {
    struct context *context = link->context;
    bool is_card = context->device.kind == DEVICE_GPU && !job->request->limits.backend;
    struct device_choice own;
    milu_status status = is_card ? card_workers(context, &own) : MILU_OK;
    if (is_card && status == MILU_OK)
        status = card_open(context, &(struct card){0}, own.index[0]);
    TRY(link_agree(link, status));
    for (int peer = 0; peer < job->devices->workers && is_card; peer++)
        card_reach_peer(job->devices->index[peer]);
    TRY(link_barrier(link));
    if (link->rank == 0)
        job->resident = machine_resident_bytes();
    return link_barrier(link);
}

static milu_status run_rank(struct link *link, void *self) {
    struct job *job = self;
    struct digits_result *result = &job->results[link->rank];
    TRY(start_card(link, job));
    struct digits_request request =
        link->rank ? digits_request_of_helper(job->request) : *job->request;
    request.limits.link = link;
    request.limits.resident = job->resident;
    return job->computes
               ? digits_compute(link->context, result, &request, link->rank ? NULL : job->sink)
               : digits_plan(link->context, &result->plan, &request);
}

static void add_rank(struct digits_result *total, const struct digits_result *rank,
                     uint64_t resident) {
    struct plan_needs *plan = &total->plan;
    plan->memory_bytes += sub_saturating(rank->plan.memory_bytes, resident);
    plan->gpu_memory_bytes = word_max(plan->gpu_memory_bytes, rank->plan.gpu_memory_bytes);
    plan->disk_bytes += rank->plan.disk_bytes;
    for (unsigned i = 0; i < FOLDERS_MAX; i++)
        plan->folder_bytes[i] += rank->plan.folder_bytes[i];
    traffic_add(&plan->moved, rank->plan.moved);
    plan->bus_bytes += rank->plan.bus_bytes;
    plan->model_seconds = fmax(plan->model_seconds, rank->plan.model_seconds);
    total->peak_gpu_memory_bytes =
        word_max(total->peak_gpu_memory_bytes, rank->peak_gpu_memory_bytes);
    total->peak_disk_bytes += rank->peak_disk_bytes;
    traffic_add(&total->moved, rank->moved);
}

milu_status cards_run(struct context *context, const struct device_choice *devices,
                      struct plan_needs *plan, struct digits_result *result,
                      const struct digits_request *request, const struct digit_sink *sink) {
    struct job *job = calloc(1, sizeof *job);
    if (!job)
        return memory_limit_refused(context, sizeof *job);
    job->devices = devices;
    job->request = request;
    job->sink = sink;
    job->computes = result != NULL;
    job->results->plan.device = devices->kind;
    milu_status status = thread_ranks_run(context, devices, run_rank, job);
    for (int rank = 1; rank < devices->workers; rank++)
        add_rank(job->results, &job->results[rank], job->resident);
    *plan = job->results->plan;
    if (result)
        *result = *job->results;
    free(job);
    return status;
}
