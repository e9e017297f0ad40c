#include "mul/cpu/ntt/passes.h"

struct pass {
    const struct ntt_kernels *kernels;
    const struct ntt_transform *transform;
    const struct ntt_plane *to, *from;
    const struct ntt_number *numbers;
    const struct product_shape *shape;
};

uint64_t passes_column_scratch(const struct ntt_layout *layout) {
    return layout_rows(layout) * layout->width * sizeof(double);
}

uint64_t passes_row_scratch(const struct ntt_layout *layout) {
    return (2 * sizeof(double) * layout->lanes) << layout->row_levels;
}

static uint64_t panels_of(const struct ntt_transform *transform) {
    return transform->layout->columns / transform->layout->width;
}

static void forward_task(const void *work, uint64_t index, void *scratch) {
    const struct pass *pass = work;
    const struct ntt_transform *transform = pass->transform;
    uint64_t i = index / panels_of(transform);
    uint64_t column = index % panels_of(transform) * transform->layout->width;
    if (pass->numbers)
        pass->kernels->split_forward(transform, pass->to[i], pass->numbers[i], column, scratch);
    else
        pass->kernels->forward(transform, pass->to[i], pass->from[i], column, scratch);
}

static void inverse_task(const void *work, uint64_t index, void *scratch) {
    const struct pass *pass = work;
    const struct ntt_transform *transform = pass->transform;
    uint64_t i = index / panels_of(transform);
    uint64_t column = index % panels_of(transform) * transform->layout->width;
    pass->kernels->inverse(transform, pass->to[i], pass->from[i], column, scratch);
}

static void convolve_task(const void *work, uint64_t band, void *scratch) {
    const struct pass *pass = work;
    double *bands[PRODUCT_OPERANDS_MAX];
    for (unsigned i = 0; i < product_arrays(pass->shape); i++)
        bands[i] = pass->to[i].data + band * pass->to[i].stride;
    pass->kernels->convolve(pass->transform, pass->shape, bands, band, scratch);
}

void passes_forward(const struct ntt_team *team, const struct ntt_transform *transform,
                    const struct ntt_plane to[], const struct ntt_number numbers[],
                    const struct ntt_plane from[], unsigned count) {
    struct pass pass = {team->ntt->kernels, transform, .to = to, .from = from, .numbers = numbers};
    team_run(team, count * panels_of(transform), forward_task, &pass);
}

void passes_convolve(const struct ntt_team *team, const struct ntt_transform *transform,
                     const struct product_shape *shape, const struct ntt_plane planes[]) {
    struct pass pass = {team->ntt->kernels, transform, .to = planes, .shape = shape};
    team_run(team, layout_bands(transform->layout), convolve_task, &pass);
}

void passes_inverse(const struct ntt_team *team, const struct ntt_transform *transform,
                    const struct ntt_plane to[], const struct ntt_plane from[], unsigned count) {
    struct pass pass = {team->ntt->kernels, transform, .to = to, .from = from};
    team_run(team, count * panels_of(transform), inverse_task, &pass);
}
