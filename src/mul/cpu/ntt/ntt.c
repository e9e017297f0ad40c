/* The workspace is a row of planes, each a matrix of residues. A prime transforms its operands into
 * the first free planes, and its results replace the first of those. So the planes in use are the
 * results of the earlier primes and the operands of one. */
#include "mul/cpu/ntt.h"

#include <stdlib.h>

#include "mul/cpu/ntt/passes.h"
#include "mul/cpu/ntt/window.h"

struct ntt *ntt_create(enum isa isa, uint64_t cache_bytes) {
    struct ntt *ntt = malloc(sizeof *ntt);
    if (!ntt)
        return NULL;
    ntt->kernels = ntt_kernels_for(isa);
    ntt->cache_bytes = cache_bytes;
    for (unsigned i = 0; i < PRIMES_MAX; i++)
        prime_init(&ntt->prime[i], i);
    return ntt;
}

void ntt_destroy(struct ntt *ntt) {
    free(ntt);
}

uint64_t ntt_table_bytes(void) {
    return sizeof(struct ntt);
}

static uint64_t thread_bytes(const struct ntt_layout *layout) {
    return word_max(word_max(passes_column_scratch(layout), passes_row_scratch(layout)),
                    window_scratch(layout));
}

/* Column twiddles, and later the summaries of the bands. */
static uint64_t shared_bytes(const struct ntt_layout *layout) {
    return word_round_up(word_max(passes_twiddle_bytes(layout), window_bytes(layout)), 64);
}

static uint64_t planes_of(const struct ntt_layout *layout, const struct product_shape *shape) {
    return (uint64_t)(layout->primes - 1) * shape->results + product_arrays(shape);
}

static uint64_t total_bytes(const struct ntt_layout *layout, const struct product_shape *shape) {
    return planes_of(layout, shape) * layout_plane_size(layout) * sizeof(double) +
           (uint64_t)layout->threads * thread_bytes(layout) + shared_bytes(layout);
}

static struct cost choose_layout(struct ntt_layout *chosen, const struct product_shape *shape,
                                 unsigned lanes, int threads, uint64_t cache_bytes,
                                 uint64_t bytes_available) {
    struct ntt_demand demand = layout_demand(shape);
    struct cost best = COST_NONE;
    for (unsigned i = 0; i < LAYOUT_CANDIDATES; i++) {
        struct ntt_layout layout;
        unsigned levels = layout_candidate(&layout, i, demand, COLUMN_LEVELS_MIN + ROW_LEVELS_MIN);
        uint64_t least_bytes = planes_of(&layout, shape) * layout.degree * sizeof(double) << levels;
        struct cost cost = {layout_cost(&layout, levels, shape), least_bytes};
        if (!levels || !cost_better(cost, best, bytes_available))
            continue;
        layout_arrange(&layout, levels, lanes, threads, cache_bytes);
        cost.bytes = total_bytes(&layout, shape);
        if (cost_better(cost, best, bytes_available)) {
            best = cost;
            *chosen = layout;
        }
    }
    return best;
}

struct cost ntt_cost(enum isa isa, uint64_t cache_bytes, const struct product_shape *shape,
                     int threads, uint64_t bytes_available) {
    struct ntt_layout layout;
    return choose_layout(&layout, shape, ntt_kernels_for(isa)->lanes, threads, cache_bytes,
                         bytes_available);
}

static void multiply_modulo(const struct ntt_team *team, const struct ntt_transform *transform,
                            const struct job *job, double *memory) {
    const struct product_shape *shape = &job->shape;
    const struct ntt_layout *layout = transform->layout;
    struct ntt_plane planes[PRODUCT_OPERANDS_MAX];
    struct ntt_number numbers[PRODUCT_OPERANDS_MAX];
    for (unsigned i = 0; i < product_arrays(shape); i++, memory += layout_plane_size(layout))
        planes[i] = (struct ntt_plane){memory, layout_band_stride(layout), true};
    for (unsigned i = 0; i < shape->operands; i++)
        numbers[i] =
            (struct ntt_number){job->operand[i], shape->operand[i].limbs, shape->operand[i].shift};
    team->ntt->kernels->prepare(transform);
    passes_forward(team, transform, planes, numbers, NULL, shape->operands);
    passes_convolve(team, transform, shape, planes);
    passes_inverse(team, transform, planes, planes, shape->results);
}

void ntt_multiply(const struct ntt *ntt, const struct job *job, const struct job_call *call) {
    const struct product_shape *shape = &job->shape;
    struct ntt_layout layout = {0};
    choose_layout(&layout, shape, ntt->kernels->lanes, call->threads, ntt->cache_bytes,
                  call->workspace.bytes);
    struct workspace memory = call->workspace;
    struct ntt_team team = {ntt, call->context, layout.threads, NULL, thread_bytes(&layout)};
    team.scratch = workspace_take(&memory, (uint64_t)team.threads * team.scratch_bytes);
    void *shared = workspace_take(&memory, shared_bytes(&layout));
    double *planes = (double *)(void *)memory.start;
    uint64_t plane_size = layout_plane_size(&layout);

    for (uint64_t i = 0; i < layout.primes; i++) {
        struct ntt_transform transform = {&layout, &ntt->prime[i], 0, shared};
        multiply_modulo(&team, &transform, job, planes + i * shape->results * plane_size);
    }
    for (unsigned r = 0; r < shape->results; r++) {
        const double *residues[PRIMES_MAX];
        for (uint64_t i = 0; i < layout.primes; i++)
            residues[i] = planes + (i * shape->results + r) * plane_size;
        struct ntt_window window = {job->result[r], shape->result[r].first, shape->result[r].count,
                                    shape->mode,    job_adds(job, r),       job->below};
        window_write(&team, &layout, &window, residues, shared);
    }
}
