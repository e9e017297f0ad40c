/* Chooses the blocks of a blocked product. Longer pieces are fewer, but a card pays more for each
 * of their limbs, and some lengths need less padding than others. So several lengths are priced. */
#include <math.h>

#include "engine/out_of_core/state.h"

/* A piece takes its limbs four times for factors, product and running sums, and as often again for
 * workspace. */
enum { PIECE_COPIES = 8, TERM_PIECES_MAX = 4096, LENGTHS_TRIED = 6 };

static void count_pieces(struct cut *cut, uint64_t *limbs_multiplied,
                         const struct product_shape *shape, const struct blocking *blocking) {
    struct piece_buffers *buffers = &cut->buffers;
    struct piece piece;
    for (uint64_t j = 0; j < blocking->b_blocks; j++)
        for (uint64_t i = 0; i < blocking->a_blocks; i++) {
            if (!blocking_piece(&piece, shape, blocking, i, j))
                continue;
            cut->pieces++;
            buffers->block[0] = word_max(buffers->block[0], piece.a.count);
            buffers->block[1] = word_max(buffers->block[1], piece.b.count);
            buffers->product = word_max(buffers->product, piece.a.count + piece.b.count);
            *limbs_multiplied += piece.a.count + piece.b.count;
            cut->limbs_read +=
                piece.a.count + (blocking->b_blocks > 1 || i == 0 ? piece.b.count : 0);
        }
}

/* Into pieces of at most so many limbs. False if there would be too many. */
static bool cut_to(struct cut *cut, struct out_of_core *ooc, const struct product_shape *shape,
                   uint64_t limbs) {
    *cut = (struct cut){.buffers = {{1, 1}, 2}};
    uint64_t limbs_multiplied = 0;
    for (unsigned t = 0; t < shape->result[0].terms; t++) {
        cut->blockings[t] = blocking_of(shape, t);
        if (!blocking_fit(&cut->blockings[t], limbs, TERM_PIECES_MAX))
            return false;
        count_pieces(cut, &limbs_multiplied, shape, &cut->blockings[t]);
    }
    struct engine_needs piece = probe_piece(ooc, cut->buffers);
    double longest = (double)cut->buffers.product;
    double limb_seconds = sizeof(uint64_t) * ooc->config.costs.bus_seconds;
    cut->bytes = piece.capacity;
    /* Transfers run beside the products, but for the first blocks and the last sum. */
    cut->seconds = fmax(piece.cost.seconds * (double)limbs_multiplied / longest,
                        limb_seconds * (double)cut->limbs_read) +
                   2 * limb_seconds * longest;
    return true;
}

struct cut ooc_blocked_cut(struct out_of_core *ooc, const struct product_shape *shape) {
    const struct engine_setup *inner = &ooc->inner_setup;
    uint64_t limbs =
        word_min(inner->capacity / sizeof(uint64_t) / PIECE_COPIES, ooc->limbs_max - 1);
    struct cut best = {.seconds = INFINITY}, cut;
    for (unsigned tried = 0; tried < LENGTHS_TRIED && cut_to(&cut, ooc, shape, limbs);) {
        bool fits = cut.bytes <= inner->capacity;
        if (fits && cut.seconds < best.seconds)
            best = cut;
        tried += fits;
        limbs = word_min(limbs, cut.buffers.product) * 15 / 16;
    }
    return best;
}
