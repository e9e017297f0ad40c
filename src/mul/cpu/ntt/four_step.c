/* The columns of a four-step layout take the top levels of the remainder tree (prime.h). Each row
 * is then a node of that tree, and is convolved as a matrix of its own by the passes of a product
 * in memory. */
#include "mul/cpu/ntt/four_step.h"

#include <math.h>
#include <string.h>

#include "base/os/memory_limit.h"
#include "mul/cpu/ntt.h"
#include "mul/cpu/ntt/passes.h"
#include "mul/cpu/ntt/window.h"

enum {
    MATRIX_LEVELS_MIN = COLUMN_LEVELS_MIN + ROW_LEVELS_MIN,
    GRAIN = LANES_MAX * CRT_COLUMNS,
    WIDE_PANEL_BYTES = 1 << 17,
    CHUNK = 8 * GRAIN /* coefficients of a run that one task recombines */
};

enum {
    PACK_LIMBS = FOUR_STEP_PACK_BYTES / sizeof(uint64_t),
    PACK_ELEMENTS = PACK_LIMBS / PACK_WORDS * PACK_RESIDUES,
    PACKED_GRAIN = PACK_RESIDUES * GRAIN /* a panel this wide fills whole packs */
};

/* Storing an element and fetching it again, in the units of layout_cost: even through the page
 * cache it takes as long as the arithmetic. */
#define MOVE_COST 60.0

/* Plain rows lie far apart in memory, so where there are few they are fetched in long stretches. */
static void widen(struct ntt_layout *layout) {
    while (layout->columns % (2 * layout->width) == 0 && layout->width < GRAIN &&
           layout_rows(layout) * layout->width * sizeof(double) < WIDE_PANEL_BYTES)
        layout->width *= 2;
}

_Static_assert((int)FOUR_STEP_CARRY_LIMBS == (int)CRT_CARRY_LIMBS,
               "carries are copied limb for limb");

/* Ranks on unlike CPUs must come to the same layout, so this is not read from the machine. */
static const uint64_t cache_bytes = 1 << 20;

static struct ntt_layout panel_matrix(const struct four_step_layout *outer, uint64_t width) {
    struct ntt_layout layout = {.primes = outer->primes,
                                .bits = outer->bits,
                                .column_levels = (unsigned)__builtin_ctzll(outer->rows),
                                .columns = width};
    layout.width = layout_width(&layout, cache_bytes);
    return layout;
}

static struct ntt_layout row_matrix(const struct four_step_layout *outer, const struct ntt *ntt) {
    struct ntt_layout layout = {.primes = outer->primes, .bits = outer->bits};
    unsigned levels = (unsigned)__builtin_ctzll(outer->columns);
    while (outer->columns >> levels < DEGREE_MIN)
        levels--;
    layout.degree = (unsigned)(outer->columns >> levels);
    layout_arrange(&layout, levels, ntt->kernels->lanes, outer->threads, cache_bytes);
    widen(&layout);
    return layout;
}

static uint64_t row_scratch(const struct ntt_layout *layout) {
    return word_max(passes_column_scratch(layout), passes_row_scratch(layout));
}

static uint64_t chunk_scratch(const struct four_step_layout *outer) {
    return sizeof(double) * CHUNK * outer->primes;
}

static uint64_t workspace_bytes(const struct four_step_layout *outer, const struct ntt *ntt) {
    uint64_t threads = (uint64_t)outer->threads;
    struct ntt_layout panel = panel_matrix(outer, GRAIN);
    widen(&panel);
    struct ntt_layout row = row_matrix(outer, ntt);
    uint64_t for_columns = threads * passes_column_scratch(&panel) + passes_twiddle_bytes(&panel);
    uint64_t for_rows = (uint64_t)row.threads * row_scratch(&row) + passes_twiddle_bytes(&row) +
                        product_arrays(&outer->shape) * layout_plane_size(&row) * sizeof(double);
    uint64_t for_limbs = threads * chunk_scratch(outer) +
                         outer->rows * ceil_div(outer->width, CHUNK) * sizeof(struct crt_carry);
    return word_round_up(word_max(word_max(for_columns, for_rows), for_limbs), 64);
}

static bool measure(struct four_step_layout *outer, void *state) {
    outer->workspace_bytes = workspace_bytes(outer, state);
    return true;
}

static bool fits(struct four_step_layout *outer, struct ntt *ntt, uint64_t memory) {
    measure(outer, ntt);
    return outer->workspace_bytes + outer->buffers * four_step_buffer_bytes(outer) <= memory;
}

/* One of the LAYOUT_CANDIDATES with `least` levels or more, as a matrix of one row. Returns its
 * cost. */
static double candidate(struct four_step_layout *outer, const struct product_shape *shape,
                        unsigned index, unsigned least) {
    struct ntt_layout whole;
    unsigned levels = layout_candidate(&whole, index, layout_demand(shape), least);
    *outer = (struct four_step_layout){.shape = *shape,
                                       .rows = 1,
                                       .columns = (uint64_t)whole.degree << levels,
                                       .grain = GRAIN,
                                       .width = GRAIN,
                                       .primes = whole.primes,
                                       .bits = whole.bits,
                                       .element_bytes = sizeof(double)};
    double elements = (double)outer->columns * whole.primes * (shape->operands + shape->results);
    return levels ? layout_cost(&whole, levels, shape) + MOVE_COST * elements : INFINITY;
}

static void fold(struct four_step_layout *outer, unsigned levels) {
    outer->rows <<= levels;
    outer->columns >>= levels;
}

/* Takes the fewest rows that fit, and then the widest panels, found bit by bit. Those are
 * narrowed to whole packs, if that keeps at least two thirds of them. */
static bool fit(struct four_step_layout *outer, struct ntt *ntt, uint64_t memory) {
    for (fold(outer, COLUMN_LEVELS_MIN); !fits(outer, ntt, memory); fold(outer, 1))
        if (outer->columns < 2 * DEGREE_MIN << MATRIX_LEVELS_MIN || outer->columns % (2 * GRAIN))
            return false;
    for (uint64_t step = UINT64_C(1) << 48; step >= GRAIN; step /= 2) {
        struct four_step_layout wider = *outer;
        wider.width += step;
        if (wider.width <= wider.columns && fits(&wider, ntt, memory))
            *outer = wider;
    }
    if (outer->width >= UINT64_C(2) * PACKED_GRAIN && outer->width < outer->columns)
        outer->width -= outer->width % PACKED_GRAIN;
    return true;
}

static bool plan(struct four_step_layout *chosen, void *state, const struct product_shape *shape,
                 int threads, unsigned buffers, uint64_t memory) {
    double best = INFINITY;
    for (unsigned i = 0; i < LAYOUT_CANDIDATES; i++) {
        struct four_step_layout outer;
        double cost = candidate(&outer, shape, i, COLUMN_LEVELS_MIN + MATRIX_LEVELS_MIN);
        outer.threads = threads;
        outer.buffers = buffers;
        if (cost < best && fit(&outer, state, memory)) {
            best = cost;
            *chosen = outer;
        }
    }
    return best < INFINITY;
}

static bool arrange(struct four_step_layout *chosen, void *state, const struct product_shape *shape,
                    unsigned levels) {
    (void)state;
    double best = INFINITY;
    for (unsigned i = 0; i < LAYOUT_CANDIDATES && levels >= COLUMN_LEVELS_MIN; i++) {
        struct four_step_layout outer;
        double cost = candidate(&outer, shape, i, levels + MATRIX_LEVELS_MIN);
        if (cost < best) {
            best = cost;
            *chosen = outer;
            fold(chosen, levels);
        }
    }
    return best < INFINITY;
}

/* One step's threads and transform, and the workspace that they leave. */
struct step {
    struct ntt_team team;
    struct ntt_transform transform;
    struct workspace rest;
};

static struct step step_init(const struct four_step_call *call, const struct ntt_layout *layout,
                             int threads, uint64_t scratch, unsigned prime, uint64_t node) {
    const struct ntt *ntt = call->state;
    struct step step = {{ntt, call->context, threads, NULL, scratch},
                        {layout, &ntt->prime[prime], node, NULL},
                        {call->workspace, call->layout->workspace_bytes}};
    step.team.scratch = workspace_take(&step.rest, (uint64_t)threads * scratch);
    step.transform.twiddles = workspace_take(&step.rest, passes_twiddle_bytes(layout));
    ntt->kernels->prepare(&step.transform);
    return step;
}

static milu_status forward(const struct four_step_call *call,
                           const struct four_step_elements elements[], const uint64_t *limbs,
                           uint64_t runs, struct four_step_panel panel, unsigned first,
                           unsigned last) {
    struct ntt_layout layout = panel_matrix(call->layout, panel.width);
    struct ntt_number number = {limbs, runs * layout_row_limbs(&layout), 0};
    for (unsigned prime = first; prime < last; prime++) {
        struct step step = step_init(call, &layout, call->layout->threads,
                                     passes_column_scratch(&layout), prime, 0);
        struct ntt_plane plane = {elements[prime].start, elements[prime].pitch, false};
        passes_forward(&step.team, &step.transform, &plane, &number, NULL, 1);
    }
    return context_poll(call->context);
}

static void convolve_row(const struct four_step_call *call, void *const rows[], uint64_t index,
                         uint64_t row, unsigned prime) {
    const struct product_shape *shape = &call->layout->shape;
    struct ntt_layout layout = row_matrix(call->layout, call->state);
    struct step step = step_init(call, &layout, layout.threads, row_scratch(&layout), prime, row);
    struct ntt_plane plain[PRODUCT_OPERANDS_MAX];
    struct ntt_plane banded[PRODUCT_OPERANDS_MAX];
    for (unsigned i = 0; i < product_arrays(shape); i++) {
        double *plane = workspace_take(&step.rest, layout_plane_size(&layout) * sizeof(double));
        plain[i] = (struct ntt_plane){(double *)rows[i] + index * call->layout->columns,
                                      layout.columns, false};
        banded[i] = (struct ntt_plane){plane, layout_band_stride(&layout), true};
    }
    passes_forward(&step.team, &step.transform, banded, NULL, plain, shape->operands);
    passes_convolve(&step.team, &step.transform, shape, banded);
    passes_inverse(&step.team, &step.transform, plain, banded, shape->results);
}

static milu_status convolve(const struct four_step_call *call, void *const rows[], uint64_t row,
                            uint64_t count, unsigned prime) {
    for (uint64_t i = 0; i < count; i++)
        convolve_row(call, rows, i, row + i, prime);
    return context_poll(call->context);
}

struct runs {
    const struct ntt_kernels *kernels;
    const struct four_step_layout *outer;
    struct crt crt;
    uint64_t *limbs;
    struct four_step_carry *carries;
    const struct four_step_elements *elements;
    uint64_t width, chunks;
    struct crt_carry *spills; /* for each chunk of each run */
};

/* A chunk is folded into a band, so that each lane has a stretch of it. */
static void chunk_task(const void *work, uint64_t index, void *scratch) {
    const struct runs *runs = work;
    uint64_t column = index % runs->chunks * CHUNK;
    uint64_t row = index / runs->chunks, start = row * runs->width + column;
    uint64_t stretch = word_min(CHUNK, runs->width - column) / runs->kernels->lanes;
    const double *bands[PRIMES_MAX];
    for (uint64_t i = 0; i < runs->crt.primes; i++) {
        double *band = (double *)scratch + i * CHUNK;
        const double *elements =
            (const double *)runs->elements[i].start + row * runs->elements[i].pitch;
        runs->kernels->make_band(band, elements + column, stretch, stretch);
        bands[i] = band;
    }
    runs->spills[index] = window_sum_band(runs->limbs + four_step_limbs(runs->outer, start),
                                          runs->kernels, &runs->crt, bands, stretch);
}

static void carry_task(const void *work, uint64_t row, void *scratch) {
    (void)scratch;
    const struct runs *runs = work;
    struct crt_carry carry;
    memcpy(carry.limb, runs->carries[row].limb, sizeof carry.limb);
    for (uint64_t column = 0; column < runs->width; column += CHUNK) {
        struct crt_carry out = runs->spills[row * runs->chunks + column / CHUNK];
        window_carry_into(runs->limbs + four_step_limbs(runs->outer, row * runs->width + column),
                          four_step_limbs(runs->outer, word_min(CHUNK, runs->width - column)), &out,
                          carry);
        carry = out;
    }
    memcpy(runs->carries[row].limb, carry.limb, sizeof carry.limb);
}

static void invert_columns(const struct four_step_call *call,
                           const struct four_step_elements elements[],
                           struct four_step_panel panel) {
    struct ntt_layout layout = panel_matrix(call->layout, panel.width);
    widen(&layout);
    for (unsigned prime = 0; prime < call->layout->primes; prime++) {
        struct step step = step_init(call, &layout, call->layout->threads,
                                     passes_column_scratch(&layout), prime, 0);
        struct ntt_plane plane = {elements[prime].start, elements[prime].pitch, false};
        passes_inverse(&step.team, &step.transform, &plane, &plane, 1);
    }
}

static milu_status backward(const struct four_step_call *call, uint64_t *limbs,
                            struct four_step_carry carries[],
                            const struct four_step_elements elements[],
                            struct four_step_panel panel) {
    invert_columns(call, elements, panel);
    const struct four_step_layout *outer = call->layout;
    const struct ntt *ntt = call->state;
    struct ntt_layout row = row_matrix(outer, ntt);
    struct workspace memory = {call->workspace, outer->workspace_bytes};
    struct ntt_team team = {ntt, call->context, outer->threads, NULL, chunk_scratch(outer)};
    team.scratch = workspace_take(&memory, (uint64_t)team.threads * team.scratch_bytes);
    struct runs runs = {.kernels = ntt->kernels,
                        .outer = outer,
                        .limbs = limbs,
                        .carries = carries,
                        .elements = elements,
                        .width = panel.width,
                        .chunks = ceil_div(panel.width, CHUNK),
                        .spills = (struct crt_carry *)(void *)memory.start};
    crt_init(&runs.crt, outer->primes, outer->bits,
             (unsigned)__builtin_ctzll(outer->rows) + row.column_levels + row.row_levels);
    team_run(&team, outer->rows * runs.chunks, chunk_task, &runs);
    team_run(&team, outer->rows, carry_task, &runs);
    return context_poll(call->context);
}

/* Elements past the last whole pack are at most PACK_ELEMENTS - 128, which fit in one as they are.
 */
_Static_assert(PACK_ELEMENTS - 128 <= PACK_LIMBS, "the rest needs no packing");

static void pack(const struct four_step_call *call, uint64_t *packs, const void *elements,
                 uint64_t count, unsigned prime) {
    const struct ntt *ntt = call->state;
    uint64_t rest = count % PACK_ELEMENTS, *last = packs + count / PACK_ELEMENTS * PACK_LIMBS;
    ntt->kernels->pack(packs, elements, count - rest, ntt->prime[prime].value);
    if (!rest)
        return;
    memcpy(last, (const double *)elements + count - rest, rest * sizeof(double));
    memset(last + rest, 0, (PACK_LIMBS - rest) * sizeof *last);
}

static void unpack(const struct four_step_call *call, void *elements, const uint64_t *packs,
                   uint64_t count) {
    const struct ntt *ntt = call->state;
    uint64_t rest = count % PACK_ELEMENTS;
    ntt->kernels->unpack(elements, packs, count - rest);
    memcpy((double *)elements + count - rest, packs + count / PACK_ELEMENTS * PACK_LIMBS,
           rest * sizeof(double));
}

/* The state is a `struct ntt`. */
static milu_status open_state(void **state, uint64_t *host_bytes, struct context *context,
                              void *engine) {
    (void)engine;
    *host_bytes = ntt_table_bytes();
    *state = ntt_create(context->isa, cache_bytes);
    return *state ? MILU_OK : memory_limit_refused(context, *host_bytes);
}

static void close_state(void *state) {
    ntt_destroy(state);
}

const struct four_step_table four_step_cpu = {
    .open = open_state,
    .close = close_state,
    .plan = plan,
    .arrange = arrange,
    .measure = measure,
    .forward = forward,
    .convolve = convolve,
    .backward = backward,
    .pack = pack,
    .unpack = unpack,
    .pack_elements = PACK_ELEMENTS,
};
