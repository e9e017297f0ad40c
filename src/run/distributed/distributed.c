#include "run/distributed/distributed.h"

#include "base/os/clock.h"
#include "run/distributed/journal.h"
#include "series/common_factor.h"

/* With checkpoints, exact sums are made in this many pieces. That adds an eighth to the work of the
 * top two levels of merges. */
enum { SAVED_PIECES = 4 };

struct shift {
    struct spread_worker *worker;
    struct run *run;
    struct spread_journal journal;
    struct series_report report;
    struct common_factor factor;
    uint64_t done; /* terms */
};

static void report_terms(void *self, uint64_t terms) {
    struct shift *shift = self;
    struct term_range own = shift->worker->share.own;
    shift->done += terms;
    if (shift->worker->share.parent < 0)
        run_report(shift->run, 0.9 * (double)shift->done / (double)(own.last - own.first));
}

/* From the same folds, on an engine that does nothing at all. */
struct spread_tail_shape spread_tail_shape(const struct spread_share *share, uint64_t first) {
    struct engine idle = {.status = MILU_CANCELLED};
    struct run run = {.engine = &idle, .limbs = share->limbs};
    struct series_tail tail = {0};
    struct spread_tail_shape shape = {0};
    for (int block = share->blocks; block-- > 0 && share->edge[block] >= first;) {
        struct term_range terms = {share->edge[block], share->edge[block + 1]};
        struct number *sums[SUM_PARTS];
        number_sum_terms(&idle, sums, terms, NO_FACTOR, true);
        tail = series_fold(&run, sums, terms, share->block_removed[block], tail);
        shape = (struct spread_tail_shape){terms.first, tail.u->limbs, tail.v->limbs, tail.v_bits};
    }
    return shape;
}

/* The merge of engine/hypergeometric.h, for halves of any lengths. */
static void merge(struct engine *engine, struct spread_node *node, struct number **right,
                  uint64_t last, double right_removed) {
    struct term_range whole = {node->terms.first, last};
    struct product_shape shape = terms_merge(whole, NO_FACTOR, true);
    node->removed += right_removed;
    for (unsigned part = 0; part < SUM_PARTS; part++)
        shape.result[part].count = terms_limbs_less(whole, node->removed).of[part];
    struct slice operands[PRODUCT_OPERANDS_MAX];
    for (unsigned i = 0; i < shape.operands; i++) {
        operands[i] = slice_all(i < SUM_PARTS ? node->sums[i] : right[i - SUM_PARTS]);
        shape.operand[i].limbs = operands[i].count;
    }
    shape.operand[SUM_T].shift = terms_shift((struct term_range){node->terms.last, last});
    number_multiply(engine, node->sums, NULL, operands, &shape);
    for (unsigned i = 0; i < shape.operands; i++)
        number_release(engine, operands[i].number);
}

static void fold_own_blocks(struct shift *shift, struct spread_node *node) {
    const struct spread_share *share = &shift->worker->share;
    struct engine *engine = shift->run->engine;
    for (int block = share->blocks; block-- > 0 && share->edge[block] >= share->own.first;) {
        struct term_range terms = {share->edge[block], share->edge[block + 1]};
        struct number *sums[SUM_PARTS];
        if (node->tail.v && terms.first >= node->terms.first)
            continue;
        binary_split(engine, sums, terms, shift->factor, node->tail.v != NULL, &shift->report);
        node->tail = series_fold(shift->run, sums, terms, share->block_removed[block], node->tail);
        node->terms = (struct term_range){terms.first, share->own.last};
        spread_journal_save(&shift->journal, engine, node);
    }
}

static void sum_own_pieces(struct shift *shift, struct spread_node *node) {
    struct term_range own = shift->worker->share.own;
    struct engine *engine = shift->run->engine;
    uint64_t units = terms_units(own);
    uint64_t pieces = shift->worker->request->scratch ? SAVED_PIECES : 1;
    for (uint64_t piece = 1; piece <= pieces; piece++) {
        struct term_range terms = {node->terms.last,
                                   own.first + units * piece / pieces * TERM_UNIT};
        struct number *sums[SUM_PARTS];
        if (terms.first >= terms.last)
            continue;
        bool opening = terms.first == own.first;
        binary_split(engine, opening ? node->sums : sums, terms, shift->factor, true,
                     &shift->report);
        if (!opening)
            merge(engine, node, sums, terms.last, 0);
        node->terms.last = terms.last;
        spread_journal_save(&shift->journal, engine, node);
    }
    node->removed = terms_removed_bits(own, shift->factor);
}

/* A dry run charges the checkpoints to the run's own store, which is on the same disk. */
static struct spread_node sum_own(struct shift *shift) {
    struct spread_worker *worker = shift->worker;
    struct spread_journal *journal = &shift->journal;
    struct engine *engine = shift->run->engine;
    struct context *context = engine->setup.context;
    struct term_range own = worker->share.own;
    if (worker->request->scratch && engine->status == MILU_OK)
        engine->status = spread_journal_init(context, journal, worker->request, &worker->share);
    if (worker->request->scratch && engine->status == MILU_OK)
        engine->status = spread_journal_open(context, journal, engine->setup.dry);

    struct spread_node node = {.terms = {own.first, own.first}};
    spread_journal_load(journal, engine, &node);
    shift->done = node.terms.last - node.terms.first;
    worker->effort.terms = own.last - own.first - shift->done;
    double started = clock_seconds();
    shift->factor = factor_invert(engine, worker->share.factor, own.last);
    if (spread_reaches_end(&worker->share, own.last))
        fold_own_blocks(shift, &node);
    else
        sum_own_pieces(shift, &node);
    number_release(engine, shift->factor.inverse);
    engine_wait(engine);
    worker->effort.seconds = clock_seconds() - started;

    if (engine->setup.dry && journal->store) {
        shift->run->store->held += journal->store->peak;
        engine->host_bytes += store_host_bytes(&journal->store->setup);
    }
    spread_journal_close(journal);
    return node;
}

static void absorb(struct shift *shift, struct spread_node *node, int index) {
    const struct spread_worker *worker = shift->worker;
    int child = worker->share.child[index];
    uint64_t last = worker->share.child_last[index];
    double removed = worker->share.child_removed[index];
    struct engine *engine = shift->run->engine;
    if (spread_reaches_end(&worker->share, last)) {
        struct spread_tail_shape shape = spread_tail_shape(&worker->share, node->terms.last);
        struct series_tail later = {.v_bits = shape.v_bits};
        later.u = spread_receive(engine, &worker->link, child, shape.u_limbs);
        later.v = spread_receive(engine, &worker->link, child, shape.v_limbs);
        node->tail = series_fold(shift->run, node->sums, node->terms, node->removed, later);
    } else {
        struct sum_limbs limbs =
            terms_limbs_less((struct term_range){node->terms.last, last}, removed);
        struct number *right[SUM_PARTS];
        for (unsigned part = 0; part < SUM_PARTS; part++)
            right[part] = spread_receive(engine, &worker->link, child, limbs.of[part]);
        merge(engine, node, right, last, removed);
    }
    node->terms.last = last;
}

struct spread_node spread_sum(struct spread_worker *worker, struct run *run) {
    const struct spread_share *share = &worker->share;
    struct shift shift = {.worker = worker, .run = run, .report = {report_terms, &shift}};
    if (run->engine->setup.dry)
        run->engine->host_bytes += SPREAD_PIECE_LIMBS * sizeof(uint64_t);
    struct spread_node node = sum_own(&shift);
    for (int i = 0; i < share->children; i++)
        absorb(&shift, &node, i);
    return node;
}
