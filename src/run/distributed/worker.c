#include "run/distributed/worker.h"

#include "base/os/clock.h"
#include "run/distributed/journal.h"
#include "series/sum.h"

/* With checkpoints, exact sums are made in this many pieces. That adds an eighth to the work of the
 * top two levels of merges. */
enum { SAVED_PIECES = 4 };

/* A worker at work. */
struct labour {
    struct distributed_worker *worker;
    const struct workplace *workplace;
    struct checker *checker;
    struct run *run; /* to report to; NULL but for worker 0 */
    struct rank_journal journal;
    uint64_t done; /* terms */
};

static void report_terms(void *self, uint64_t terms) {
    struct labour *labour = self;
    const struct partition *own = &labour->worker->partition;
    labour->done += terms;
    if (labour->run)
        run_report(labour->run, 0.9 * (double)labour->done / (double)(own->last - own->first));
}

static void save_tail(void *self, const struct series_tail *tail) {
    struct labour *labour = self;
    rank_journal_save(&labour->journal, labour->checker,
                      (struct partial_sum){.is_tail = true, .tail = *tail});
}

static void fold_own_blocks(struct labour *labour, struct series_tail *tail) {
    const struct partition *own = &labour->worker->partition;
    struct series_blocks blocks = {partition_own_terms(own), 0, own->factor};
    for (int block = 0; block < own->blocks; block++)
        blocks.count += own->edge[block] >= own->first;
    *tail = series_sum(labour->checker, blocks, *tail,
                       &(struct series_listener){report_terms, save_tail, labour});
}

static void sum_own_pieces(struct labour *labour, struct pqt *sums) {
    const struct partition *own = &labour->worker->partition;
    struct checker *checker = labour->checker;
    struct splitter splitter;
    splitter_init(&splitter, checker, partition_own_terms(own), own->factor, report_terms, labour);
    uint64_t pieces = labour->worker->request->limits.scratch ? SAVED_PIECES : 1;
    for (uint64_t index = 0; index < pieces && !checker->log.spoiled; index++) {
        struct term_range piece = terms_part(splitter.terms, index, pieces);
        piece.first = sums->terms.last;
        if (piece.first >= piece.last)
            continue;
        struct pqt next = binary_split(&splitter, piece, true);
        *sums = piece.first == own->first ? next : pqt_merge(checker, *sums, next);
        rank_journal_save(&labour->journal, checker, (struct partial_sum){.exact = *sums});
    }
    splitter_clear(&splitter);
}

/* A dry run charges the checkpoints to the workplace's own store, which is on the same disk. */
static void charge_journal(const struct rank_journal *journal, const struct workplace *workplace) {
    struct store *store = workplace->store;
    store->held += journal->store->peak;
    store->peak = word_max(store->peak, store->held);
    workplace->engine->host_bytes += store_host_bytes(&journal->store->setup);
}

static struct partial_sum sum_own_terms(struct labour *labour) {
    struct distributed_worker *worker = labour->worker;
    const struct partition *own = &worker->partition;
    struct engine *engine = labour->workplace->engine;
    if (worker->request->limits.scratch && engine->status == MILU_OK)
        engine->status = rank_journal_open(engine->setup.context, &labour->journal, worker->request,
                                           own, engine->setup.dry);
    uint64_t start = partition_reaches_end(own, own->last) ? own->last : own->first;
    struct partial_sum sum = partial_sum_of(own, start, start, 0);
    rank_journal_load(&labour->journal, labour->checker, &sum);
    labour->done = terms_count(partial_sum_terms(&sum));
    worker->effort.terms = own->last - own->first - labour->done;

    double started = clock_seconds();
    if (sum.is_tail)
        fold_own_blocks(labour, &sum.tail);
    else
        sum_own_pieces(labour, &sum.exact);
    engine_wait(engine);
    worker->effort.seconds = clock_seconds() - started;

    if (engine->setup.dry && labour->journal.store)
        charge_journal(&labour->journal, labour->workplace);
    rank_journal_close(&labour->journal);
    return sum;
}

/* Once the attempt is spoiled, a child's sum is still received, so that the child can finish. */
static void absorb(struct labour *labour, struct partial_sum *sum, uint64_t first,
                   struct partition_child child) {
    struct checker *checker = labour->checker;
    struct partial_sum later =
        partial_sum_of(&labour->worker->partition, first, child.last, child.removed);
    link_receive_sum(checker, &labour->worker->link, child.worker, &later);
    if (checker->log.spoiled) {
        struct partial_numbers numbers = partial_sum_numbers(&later);
        for (unsigned i = 0; i < numbers.count; i++)
            number_release(checker->engine, numbers.number[i]->value);
    } else if (later.is_tail) {
        *sum = (struct partial_sum){.is_tail = true,
                                    .tail = tail_fold(checker, sum->exact, later.tail)};
    } else {
        sum->exact = pqt_merge(checker, sum->exact, later.exact);
    }
}

static struct partial_sum sum_subtree(struct labour *labour) {
    const struct partition *own = &labour->worker->partition;
    struct engine *engine = labour->workplace->engine;
    if (engine->setup.dry)
        engine->host_bytes += LINK_PIECE_LIMBS * sizeof(uint64_t);
    struct partial_sum sum = sum_own_terms(labour);
    for (int i = 0; i < own->children; i++)
        absorb(labour, &sum, partition_last(own, i), own->child[i]);
    return sum;
}

milu_status distributed_lead(struct distributed_worker *worker, struct run *run,
                             struct series_tail *tail) {
    const struct series *series = tail->size.terms.series;
    struct labour labour = {
        .worker = worker, .workplace = &run->workplace, .checker = &run->checker, .run = run};
    *tail = sum_subtree(&labour).tail;
    tail->size.terms.series = series; /* which outlives the partition's copy */
    return run->workplace.engine->status;
}

milu_status distributed_contribute(struct distributed_worker *worker,
                                   const struct workplace *workplace) {
    struct checker checker = {.engine = workplace->engine,
                              .enabled = !worker->partition.unchecked,
                              .fault = worker->partition.injects_fault ? FAULT_BLOCK : FAULT_NONE};
    struct labour labour = {.worker = worker, .workplace = workplace, .checker = &checker};
    link_send_sum(&checker, &worker->link, worker->partition.parent, sum_subtree(&labour));
    return engine_wait(workplace->engine);
}
