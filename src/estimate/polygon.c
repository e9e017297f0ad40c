/* With c(k) = cos(pi / n) for n = 6 * 2^k sides, halving the angle gives c(k+1) = sqrt((1 + c(k)) /
 * 2). Half the inscribed perimeter is 3 / p(k), where p(k) = c(1) ... c(k), and half the
 * circumscribed one is 3 / (p(k) c(k)). Nothing is subtracted, so no bits cancel.
 *
 * Both are held in fixed point and rounded down. The square root shrinks an error in c to about a
 * quarter, so c is less than 2 units too low. Then p is at most 3k units too low. */
#include "estimate/polygon.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/gmp_guarded.h"

struct doubling {
    unsigned doublings, bits;
    mpz_t cosine, product, one;
};

/* The digits of `number`, with a point after the first if `point`. NULL without memory. */
static char *decimal(const mpz_t number, bool point) {
    char *text = malloc(mpz_sizeinbase(number, 10) + 3);
    if (text)
        mpz_get_str(text + point, 10, number);
    if (text && point) {
        text[0] = text[1];
        text[1] = '.';
    }
    return text;
}

static milu_status describe(struct context *context, struct polygon *polygon,
                            const struct doubling *doubling, unsigned decimals) {
    mpz_t three, bound;
    mpz_inits(three, bound, NULL);
    mpz_ui_pow_ui(three, 10, decimals);
    mpz_mul_ui(three, three, 3);

    mpz_mul_2exp(three, three, doubling->bits);
    mpz_add_ui(bound, doubling->product, 3 * doubling->doublings);
    mpz_fdiv_q(bound, three, bound);
    polygon->lower = decimal(bound, true);

    mpz_mul_2exp(three, three, doubling->bits);
    mpz_mul(bound, doubling->product, doubling->cosine);
    mpz_cdiv_q(bound, three, bound);
    polygon->upper = decimal(bound, true);

    mpz_set_ui(bound, 6);
    mpz_mul_2exp(bound, bound, doubling->doublings);
    polygon->sides = decimal(bound, false);
    mpz_clears(three, bound, NULL);
    if (!polygon->lower || !polygon->upper || !polygon->sides)
        return context_fail(context, MILU_NO_MEMORY, "no memory to hold the bounds");

    const char *lower = polygon->lower + strlen("3."), *upper = polygon->upper + strlen("3.");
    while (*lower && *lower++ == *upper++)
        polygon->proved_decimals++;
    return MILU_OK;
}

static void double_sides(struct doubling *doubling) {
    mpz_add(doubling->cosine, doubling->cosine, doubling->one);
    mpz_mul_2exp(doubling->cosine, doubling->cosine, doubling->bits - 1);
    mpz_sqrt(doubling->cosine, doubling->cosine);
    mpz_mul(doubling->product, doubling->product, doubling->cosine);
    mpz_fdiv_q_2exp(doubling->product, doubling->product, doubling->bits);
    doubling->doublings++;
}

static milu_status double_all(struct context *context, struct polygons *polygons,
                              struct doubling *doubling, uint64_t doublings, unsigned decimals) {
    for (;; double_sides(doubling)) {
        if (doubling->doublings <= POLYGON_TABLE_MAX)
            TRY(describe(context, &polygons->table[polygons->rows++], doubling,
                         POLYGON_TABLE_DECIMALS));
        if (doubling->doublings == doublings)
            return describe(context, &polygons->last, doubling, decimals);
        context_report(context, "polygon", (double)doubling->doublings / (double)doublings);
        TRY(context_poll(context));
    }
}

milu_status polygons_init(struct context *context, struct polygons *polygons, uint64_t doublings) {
    *polygons = (struct polygons){0};
    if (doublings > POLYGON_DOUBLINGS_MAX)
        return context_fail(context, MILU_INVALID,
                            "%" PRIu64 " doublings are too many; the most is %d", doublings,
                            POLYGON_DOUBLINGS_MAX);
    /* A doubling quarters the gap, which gains 0.602 decimals. */
    unsigned decimals = POLYGON_TABLE_DECIMALS + (unsigned)(doublings * 60206 / 100000);
    struct doubling doubling = {.bits = decimals * 3322 / 1000 + 64};
    mpz_inits(doubling.cosine, doubling.product, doubling.one, NULL);
    mpz_setbit(doubling.one, doubling.bits);
    mpz_set(doubling.product, doubling.one);
    mpz_set_ui(doubling.cosine, 3);
    mpz_mul_2exp(doubling.cosine, doubling.cosine, 2 * doubling.bits - 2);
    mpz_sqrt(doubling.cosine, doubling.cosine);
    milu_status status = double_all(context, polygons, &doubling, doublings, decimals);
    mpz_clears(doubling.cosine, doubling.product, doubling.one, NULL);
    return status;
}

static void polygon_clear(struct polygon *polygon) {
    free(polygon->sides);
    free(polygon->lower);
    free(polygon->upper);
}

void polygons_clear(struct polygons *polygons) {
    for (int i = 0; i < polygons->rows; i++)
        polygon_clear(&polygons->table[i]);
    polygon_clear(&polygons->last);
}
