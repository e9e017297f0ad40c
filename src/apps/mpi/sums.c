/* The commands that are one sum over a range: `at`, `estimate` and `kernel integral`. */
#include <inttypes.h>
#include <stdio.h>

#include "apps/cli/commands.h"
#include "apps/cli/commands/at.h"
#include "apps/cli/commands/estimate.h"
#include "apps/cli/commands/kernel.h"
#include "apps/mpi/sum_journal.h"
#include "apps/mpi/table.h"
#include "apps/mpi/work_queue.h"
#include "base/os/clock.h"

static void record_run(struct cluster *cluster, const struct sum_job *job, double started) {
    struct session *session = &cluster->session;
    session_record_run(session, session->context->device.kind, clock_seconds() - started);
    for (int rank = 0; rank < cluster->world.size && job->terms; rank++)
        cluster->members[rank].tally.work *= (double)job->terms / (double)job->units;
    table_record(cluster, "terms");
}

static milu_status describe_at(struct session *session, struct job_arguments *arguments) {
    struct at_request request;
    TRY(at_request(session, &request));
    snprintf(arguments->text, sizeof arguments->text, "%" PRIu64 " --count %u", request.position,
             request.count);
    return MILU_OK;
}

static milu_status add_on_all_ranks(void *cluster, struct accumulator *sum,
                                    const struct sum_job *job, uint64_t first, uint64_t last) {
    return work_queue_range(cluster, sum, job, first, last);
}

static milu_status lead_at(struct cluster *cluster) {
    struct session *session = &cluster->session;
    struct at_request request;
    struct sum_job job;
    TRY(at_request(session, &request));
    TRY(bbp_plan(session->context, &job, request.position, request.count));
    TRY(work_queue_choose_devices(cluster, &job));
    struct bbp_extraction extraction = at_extraction(session);
    extraction.add = add_on_all_ranks;
    extraction.adder = cluster;
    double started = clock_seconds();
    if (extraction.scratch.count)
        TRY(sum_journal_import(session->context, &job, &extraction));
    TRY(at_extract(session, &job, &extraction));
    record_run(cluster, &job, started);
    return MILU_OK;
}

static milu_status describe_estimate(struct session *session, struct job_arguments *arguments) {
    struct sum_job job;
    char seed[32] = "";
    TRY(estimate_request(session, &job));
    if (job.formula == SUM_MONTECARLO)
        snprintf(seed, sizeof seed, " --seed %" PRIu64, job.seed);
    snprintf(arguments->text, sizeof arguments->text, "%s --terms %" PRIu64 "%s",
             sum_formula_name(job.formula), job.terms, seed);
    return MILU_OK;
}

static milu_status lead_estimate(struct cluster *cluster) {
    struct session *session = &cluster->session;
    struct sum_job job;
    struct accumulator sum = {0};
    TRY(estimate_request(session, &job));
    TRY(work_queue_choose_devices(cluster, &job));
    double started = clock_seconds();
    TRY(work_queue_range(cluster, &sum, &job, 0, job.units));
    estimate_record(&session->record, &job, &sum);
    record_run(cluster, &job, started);
    record_set_real(&session->record, "terms_per_second",
                    (double)job.terms / record_real(&session->record, "seconds.compute"));
    return MILU_OK;
}

static milu_status describe_kernel(struct session *session, struct job_arguments *arguments) {
    struct sum_job job;
    TRY(kernel_integral_request(session, &job));
    snprintf(arguments->text, sizeof arguments->text,
             "integral --size %" PRIu64 " --from %.17g --to %.17g", job.terms, job.from, job.to);
    return MILU_OK;
}

static milu_status lead_kernel(struct cluster *cluster) {
    struct sum_job job;
    struct accumulator sum = {0};
    TRY(kernel_integral_request(&cluster->session, &job));
    TRY(work_queue_choose_devices(cluster, &job));
    double started = clock_seconds();
    TRY(work_queue_range(cluster, &sum, &job, 0, job.units));
    record_run(cluster, &job, started);
    return kernel_integral_record(&cluster->session, &job, &sum);
}

const struct mpi_command at_mpi = {
    .base = &at_command,
    .examples = {{"mpirun -n 64 milu-mpi at 10b", "hex digits from the ten billionth"},
                 {"srun milu-mpi at 1t --device gpu", "one card for each rank"}},
    .describe = describe_at,
    .lead = lead_at,
    .serve = work_queue_serve,
};

const struct mpi_command estimate_mpi = {
    .base = &estimate_command,
    .description = "METHOD is leibniz, midpoint, trapezoid, montecarlo or halton. The sum that is\n"
                   "printed has the same bits for any number of ranks.",
    .examples = {{"mpirun -n 4 milu-mpi estimate midpoint --terms 10b", "the midpoint rule"},
                 {"mpirun -n 4 milu-mpi estimate montecarlo --seed 7", "random points"}},
    .describe = describe_estimate,
    .lead = lead_estimate,
    .serve = work_queue_serve,
};

const struct mpi_command kernel_mpi = {
    .base = &kernel_command,
    .operands = "integral",
    .summary = "Integrate x^2 by the trapezoid rule, and check the result",
    .description =
        "Adds up --size intervals between --from and --to. The sum has the same bits for\n"
        "any number of ranks.",
    .examples = {{"mpirun -n 4 milu-mpi kernel integral --size 1024", "the classic first program"}},
    .describe = describe_kernel,
    .lead = lead_kernel,
    .serve = work_queue_serve,
};
