/* Threads sum bands on their own, each as if nothing were carried into it. One short pass, a few
 * limbs for each band, then adds the carries. Limbs below the window are never stored: a band keeps
 * just enough of them to tell what a carry would do. */
#include "mul/cpu/ntt/window.h"

#include <string.h>

#include "base/gmp_guarded.h"
#include "base/hash61.h"
#include "base/linear.h"

enum { HEAD_LIMBS = CRT_CARRY_LIMBS + 1 };

struct band_summary {
    struct crt_carry out;
    /* The first limbs below the window. The last stands for all the rest: all ones if they are,
     * and otherwise zero. */
    uint64_t head[HEAD_LIMBS];
    uint64_t hash; /* of all its limbs below the window */
};

struct writer {
    const struct ntt_kernels *kernels;
    const struct ntt_layout *layout;
    const struct ntt_window *window;
    const double *const *planes;
    struct crt crt;
    struct band_summary *summary;
    uint64_t band_limbs, first_band;
};

uint64_t window_scratch(const struct ntt_layout *layout) {
    return word_round_up(layout->lanes * layout_row_limbs(layout) * sizeof(uint64_t), 64);
}

uint64_t window_bytes(const struct ntt_layout *layout) {
    return layout_bands(layout) * sizeof(struct band_summary);
}

void window_carry_into(uint64_t *limbs, uint64_t count, struct crt_carry *out,
                       struct crt_carry carry) {
    mp_limb_t overflow = mpn_add(limbs, limbs, gmp_length(count), carry.limb, CRT_CARRY_LIMBS);
    mpn_add_1(out->limb, out->limb, CRT_CARRY_LIMBS, overflow);
}

struct crt_carry window_sum_band(uint64_t *limbs, const struct ntt_kernels *kernels,
                                 const struct crt *crt, const double *const bands[],
                                 uint64_t columns) {
    struct crt_carry spill[LANES_MAX];
    uint64_t row_limbs = columns / CRT_COLUMNS * crt->bits;
    kernels->recombine(limbs, spill, crt, bands, columns);
    for (unsigned row = 1; row < kernels->lanes; row++)
        window_carry_into(limbs + row * row_limbs, row_limbs, &spill[row], spill[row - 1]);
    return spill[kernels->lanes - 1];
}

static void summarise_below(struct band_summary *summary, const uint64_t *limbs, uint64_t count,
                            enum product_mode mode) {
    memset(summary->head, 0, sizeof summary->head);
    memcpy(summary->head, limbs, word_min(count, CRT_CARRY_LIMBS) * sizeof *limbs);
    uint64_t ones = CRT_CARRY_LIMBS;
    while (ones < count && limbs[ones] == UINT64_MAX)
        ones++;
    if (count > CRT_CARRY_LIMBS && ones == count)
        summary->head[CRT_CARRY_LIMBS] = UINT64_MAX;
    summary->hash = mode == PRODUCT_CHECKED ? hash61_limbs(limbs, count) : 0;
}

static void band_task(const void *work, uint64_t index, void *scratch) {
    const struct writer *writer = work;
    const struct ntt_window *window = writer->window;
    uint64_t band = writer->first_band + index;
    struct band_summary *summary = &writer->summary[band];
    const double *bands[PRIMES_MAX];
    for (unsigned i = 0; i < writer->crt.primes; i++)
        bands[i] = writer->planes[i] + band * layout_band_stride(writer->layout);

    uint64_t low = band * writer->band_limbs;
    uint64_t below = word_min(sub_saturating(window->first, low), writer->band_limbs);
    uint64_t inside = word_min(window->first + window->count - low, writer->band_limbs) - below;
    uint64_t *to = window->limbs + sub_saturating(low, window->first);
    bool direct = inside == writer->band_limbs && !window->add;
    uint64_t *limbs = direct ? to : scratch;
    summary->out =
        window_sum_band(limbs, writer->kernels, &writer->crt, bands, writer->layout->columns);
    if (below)
        summarise_below(summary, limbs, below, window->mode);
    if (inside && window->add)
        mpn_add_1(summary->out.limb, summary->out.limb, CRT_CARRY_LIMBS,
                  mpn_add_n(to, to, limbs + below, gmp_length(inside)));
    else if (inside && !direct)
        memcpy(to, limbs + below, inside * sizeof *to);
}

/* Passes `carry` through the `count` limbs of a band that lie below the window, and returns their
 * residue after it. */
static uint64_t carry_below(struct crt_carry *carry, const struct band_summary *summary,
                            uint64_t count) {
    uint64_t sum[HEAD_LIMBS + CRT_CARRY_LIMBS] = {0};
    uint64_t hash = hash61_add(summary->hash, hash61_limbs(carry->limb, CRT_CARRY_LIMBS));
    sum[HEAD_LIMBS] = mpn_add(sum, summary->head, HEAD_LIMBS, carry->limb, CRT_CARRY_LIMBS);
    memcpy(carry->limb, sum + word_min(count, HEAD_LIMBS), sizeof carry->limb);
    return hash61_subtract(hash,
                           hash61_shift(hash61_limbs(carry->limb, CRT_CARRY_LIMBS), 64 * count));
}

/* Adds a carry at limb `at` of the result, or at the window's first if that is higher. */
static void carry_inside(const struct ntt_window *window, uint64_t at, struct crt_carry carry) {
    linear_add(
        window->limbs, window->count,
        (struct linear_term){carry.limb, CRT_CARRY_LIMBS, 1, sub_saturating(at, window->first)});
}

static void join_bands(const struct writer *writer, uint64_t end_band) {
    const struct ntt_window *window = writer->window;
    struct crt_carry carry = {{0}};
    uint64_t residue = 0;
    for (uint64_t band = writer->first_band; band < end_band; band++) {
        const struct band_summary *summary = &writer->summary[band];
        uint64_t low = band * writer->band_limbs;
        uint64_t below = word_min(sub_saturating(window->first, low), writer->band_limbs);
        if (below)
            residue =
                hash61_add(residue, hash61_shift(carry_below(&carry, summary, below), 64 * low));
        if (below == writer->band_limbs) {
            mpn_add_n(carry.limb, carry.limb, summary->out.limb, CRT_CARRY_LIMBS);
        } else {
            carry_inside(window, low, carry);
            carry = summary->out;
        }
    }
    carry_inside(window, end_band * writer->band_limbs, carry);
    if (window->mode == PRODUCT_CHECKED)
        *window->below = residue;
}

void window_write(const struct ntt_team *team, const struct ntt_layout *layout,
                  const struct ntt_window *window, const double *const planes[], void *memory) {
    struct writer writer = {team->ntt->kernels, layout, window, planes, .summary = memory};
    crt_init(&writer.crt, layout->primes, layout->bits, layout->column_levels + layout->row_levels);
    writer.band_limbs = layout->lanes * layout_row_limbs(layout);
    uint64_t end_band =
        word_min(layout_bands(layout), ceil_div(window->first + window->count, writer.band_limbs));
    /* The bands that a wrapped window skips would have carried at most 1 into it. */
    if (window->mode == PRODUCT_WRAPPED)
        writer.first_band =
            word_min(sub_saturating(window->first, CRT_CARRY_LIMBS) / writer.band_limbs, end_band);

    uint64_t covered = sub_saturating(end_band * writer.band_limbs, window->first);
    if (covered < window->count && !window->add)
        memset(window->limbs + covered, 0, (window->count - covered) * sizeof(uint64_t));
    team_run(team, end_band - writer.first_band, band_task, &writer);
    if (!context_cancelled(team->context))
        join_bands(&writer, end_band);
}
