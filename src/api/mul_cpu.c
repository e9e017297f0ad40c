/* Products in the caller's own memory, by the CPU's multiplier.
 *
 * A transform costs more per limb as it grows. So an operand much longer than the other is taken in
 * pieces, against one image of the shorter. */
#include <string.h>

#include "api/mul.h"

/* From bench_api_mul. A piece has PIECE_RATIO times the shorter operand's limbs, or PIECE_MIN. */
enum { PIECE_RATIO = 8, PIECE_MIN = 1 << 11 };

static struct product_shape shape_of(uint64_t a_limbs, uint64_t b_limbs, bool square) {
    return (struct product_shape){.mode = PRODUCT_EXACT,
                                  .operands = square ? 1 : 2,
                                  .results = 1,
                                  .operand = {{a_limbs, 0}, {b_limbs, 0}},
                                  .result = {{1, {{0, !square}}, 0, a_limbs + b_limbs}}};
}

/* One product of a transform, with what it runs on. */
struct transform {
    struct job job;
    const void *pretransformed; /* of b, or NULL */
    struct workspace workspace;
    uint64_t b_residue; /* RESIDUE54_UNKNOWN until a check has taken it */
};

/* The check uses the threads that the product does, so it shrinks with it. */
static bool passes_check(const struct mul_cache *cache, struct transform *transform) {
    const struct job *job = &transform->job;
    const struct product_shape *shape = &job->shape;
    bool square = shape->operands == 1;
    bool needs_b = !square && transform->b_residue == RESIDUE54_UNKNOWN;
    struct workers workers = {
        cache->context,
        .threads = multiplier_threads(&cache->multiplier, shape, cache->context->threads)};
    struct limb_span spans[] = {{job->result[0], shape->result[0].count},
                                {job->operand[0], shape->operand[0].limbs},
                                {job->operand[1], shape->operand[1].limbs}};
    uint64_t residues[3];
    residue54_take(&cache->residue, residues, spans, needs_b ? 3 : 2, &workers, NULL);
    if (square || needs_b)
        transform->b_residue = residues[square ? 1 : 2];
    return residues[0] == residue54_multiply(residues[1], transform->b_residue);
}

static milu_status multiply_checked(struct mul_cache *cache, struct transform *transform) {
    struct context *context = cache->context;
    multiplier_run(&cache->multiplier, &transform->job, transform->pretransformed,
                   transform->workspace, context->threads);
    if (passes_check(cache, transform) || context_cancelled(context))
        return context_poll(context);

    transform->b_residue = RESIDUE54_UNKNOWN; /* the fault may have been in the check */
    multiplier_run_exact(&cache->multiplier, &transform->job, transform->workspace,
                         context->threads);
    if (passes_check(cache, transform) || context_cancelled(context))
        return context_poll(context);
    return context_fail(context, MILU_WRONG,
                        "the product failed its residue check twice; make sure that no other "
                        "thread writes to its limbs, and test this machine with milu stress");
}

static milu_status multiply_whole(struct mul_cache *cache, uint64_t *product,
                                  struct mul_operands in) {
    uint64_t limbs = in.a_limbs + in.b_limbs;
    struct transform whole = {.job = {.shape = shape_of(in.a_limbs, in.b_limbs, mul_is_square(in)),
                                      .operand = {in.a, in.b}},
                              .b_residue = RESIDUE54_UNKNOWN};
    whole.job.result[0] = product;
    TRY(mul_cache_tables(cache, limbs));
    TRY(mul_cache_workspace(cache, &whole.workspace, &whole.job.shape, 0, limbs));
    return multiply_checked(cache, &whole);
}

/* With the product of the first `done` limbs of a in place, adds that of each further piece. It
 * lands on the top limbs of the one before, which are saved and added back. Each is checked by
 * itself, while it is still in the cache. */
static milu_status add_pieces(struct mul_cache *cache, uint64_t *product, struct mul_operands in,
                              uint64_t done, uint64_t piece) {
    const struct multiplier *multiplier = &cache->multiplier;
    int threads = cache->context->threads;
    bool transform = in.b_limbs >= cache->transform_min;
    struct transform each = {
        .job = {.shape = shape_of(piece, in.b_limbs, false), .operand = {NULL, in.b}},
        .b_residue = RESIDUE54_UNKNOWN};
    const struct product_shape *shape = &each.job.shape;
    TRY(mul_cache_tables(cache, transform ? piece + in.b_limbs : 1));

    uint64_t saved_bytes = word_round_up(in.b_limbs * sizeof *product, 64);
    uint64_t pretransformed_bytes = 0;
    if (transform && multiplier_threads(multiplier, shape, threads) == 1)
        pretransformed_bytes =
            word_round_up(multiplier_pretransformed_bytes(multiplier, shape), 64);
    TRY(mul_cache_workspace(cache, &each.workspace, transform ? shape : NULL,
                            saved_bytes + pretransformed_bytes, in.a_limbs + in.b_limbs));
    uint64_t *saved = (uint64_t *)(void *)cache->workspace.start;
    char *pretransformed = pretransformed_bytes ? cache->workspace.start + saved_bytes : NULL;
    if (pretransformed)
        multiplier_pretransform(multiplier, pretransformed, shape, in.b);
    each.pretransformed = pretransformed;

    for (; done < in.a_limbs; done += piece) {
        uint64_t *at = product + done;
        memcpy(saved, at, in.b_limbs * sizeof *at);
        each.job.operand[0] = in.a + done;
        each.job.result[0] = at;
        if (transform)
            TRY(multiply_checked(cache, &each));
        else
            mpn_mul(at, in.a + done, (mp_size_t)piece, in.b, (mp_size_t)in.b_limbs);
        TRY(context_poll(cache->context));
        mpn_add(at, at, (mp_size_t)(piece + in.b_limbs), saved, (mp_size_t)in.b_limbs);
    }
    return MILU_OK;
}

milu_status mul_on_cpu(struct mul_cache *cache, uint64_t *product, struct mul_operands in) {
    bool transform = in.b_limbs >= (mul_is_square(in) ? cache->square_min : cache->transform_min);
    uint64_t most = transform ? word_max(PIECE_RATIO * in.b_limbs, PIECE_MIN) : MUL_GMP_MAX;
    if (in.a_limbs <= most && transform)
        return multiply_whole(cache, product, in);
    if (in.a_limbs <= most) {
        mul_by_gmp(product, in);
        return MILU_OK;
    }
    uint64_t piece = ceil_div(in.a_limbs, ceil_div(in.a_limbs, most));
    uint64_t first = (in.a_limbs - 1) % piece + 1;
    TRY(mul_on_cpu(cache, product, mul_order(in.a, first, in.b, in.b_limbs)));
    return add_pieces(cache, product, in, first, piece);
}
