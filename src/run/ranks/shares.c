#include "run/ranks/shares.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/os/memory_limit.h"
#include "run/checkpoint_state.h"
#include "run/ranks/saved.h"
#include "series/team_split.h"
#include "store/rank_folders.h"

/* Those releases gave no terms to later ranks. */
enum { SHARES_MAX = 4096 };

/* They summed pi alone, which has T, Q and P. */
enum { SHARE_SUMS = PQT_P + 1 };

static const char *const sum_names[] = {[PQT_T] = "t", [PQT_Q] = "q", [PQT_P] = "p"};
static const char *const tail_names[SHARE_SUMS] = {"u", "v"};

struct share {
    unsigned folder, reader;
    bool is_tail, was_checked;
    uint64_t first, last;
    double v_bits;
    uint64_t residue[SHARE_SUMS];
};

struct shares {
    struct term_range terms; /* of the whole series */
    unsigned count;
    struct share of[]; /* by rising terms, and apart */
};

static struct share share_of(const struct manifest *manifest) {
    struct share share = {.is_tail = strcmp(manifest->step, "tail") == 0,
                          .was_checked = checkpoint_was_checked(manifest),
                          .first = manifest_get(manifest, "first_term"),
                          .last = manifest_get(manifest, "last_term"),
                          /* It was rounded down. */
                          .v_bits = ((double)manifest_get(manifest, "v_bits_64") + 1) / 64};
    for (unsigned i = 0; i < (share.is_tail ? 2 : SHARE_SUMS); i++) {
        const struct manifest_number *number =
            manifest_find(manifest, (share.is_tail ? tail_names : sum_names)[i]);
        share.residue[i] = number ? number->residue : 0;
    }
    return share;
}

static struct term_range all_terms(const struct run *run) {
    return run_longest_series(run);
}

static struct tail_size tail_size_of(const struct run *run, const struct share *share) {
    struct tail_size size = {terms_between(all_terms(run), share->first, share->last), run->limbs,
                             0};
    size.v_bits = fmin(share->v_bits, 64 * (double)tail_limbs(size).of[TAIL_V]);
    return size;
}

static bool suits(const void *self, const struct manifest *manifest) {
    const struct run *run = self;
    const struct digits_request *request = run->request;
    struct share share = share_of(manifest);
    size_t prefix = strlen(SHARE_JOB_PREFIX);
    if (strncmp(manifest->job, SHARE_JOB_PREFIX, prefix) != 0 ||
        strcmp(manifest->job + prefix, checkpoint_job_of(request).name) != 0 ||
        share.first % TERM_UNIT != 1 || share.last % TERM_UNIT != 1 || share.first >= share.last ||
        share.last > all_terms(run).last ||
        (!request->unchecked && !checkpoint_can_be_checked(request->constant, manifest)))
        return false;
    if (share.is_tail) {
        struct tail_size size = tail_size_of(run, &share);
        uint64_t limbs = tail_limbs(size).of[TAIL_V];
        return share.last == all_terms(run).last && manifest_get(manifest, "limbs") == run->limbs &&
               manifest_holds(manifest, "u", limbs + 1) && manifest_holds(manifest, "v", limbs) &&
               size.v_bits >= 64 * (double)(limbs - 1);
    }
    struct pqt_limbs limbs = terms_limbs(terms_between(all_terms(run), share.first, share.last));
    bool holds = strcmp(manifest->step, "sums") == 0;
    for (unsigned part = 0; part < SHARE_SUMS; part++)
        holds &= manifest_holds(manifest, sum_names[part], limbs.of[part]);
    return holds;
}

static struct saved_query query_share(void *self, unsigned folder) {
    const struct run *run = self;
    return (struct saved_query){
        rank_folders(&run->request->limits.scratch, (struct rank_folder){folder, 0}), suits, run};
}

/* One share, among the checkpoints of its folder. */
struct wanted {
    const struct run *run;
    const struct share *share;
};

static bool is_wanted(const void *self, const struct manifest *manifest) {
    const struct wanted *wanted = self;
    struct share share = share_of(manifest);
    return suits(wanted->run, manifest) &&
           memcmp(share.residue, wanted->share->residue, sizeof share.residue) == 0;
}

static void count_folder(void *count, struct rank_folder folder) {
    if (!folder.parts && folder.index < SHARES_MAX)
        *(uint64_t *)count = word_max(*(uint64_t *)count, folder.index + 1);
}

static int by_terms(const void *a, const void *b) {
    const struct share *left = a, *right = b;
    return left->first != right->first ? (left->first > right->first) - (left->first < right->first)
                                       : (int)left->folder - (int)right->folder;
}

/* Runs with different counts of ranks may have left shares that overlap. */
static void keep_apart(struct shares *shares) {
    qsort(shares->of, shares->count, sizeof *shares->of, by_terms);
    unsigned kept = 0;
    for (unsigned i = 0; i < shares->count; i++)
        if (!kept || shares->of[kept - 1].last <= shares->of[i].first)
            shares->of[kept++] = shares->of[i];
    shares->count = kept;
}

static milu_status describe_all(struct run *run, const unsigned *readers, unsigned folders) {
    struct link *link = run->request->limits.link;
    struct shares *shares = run->shares;
    for (unsigned folder = 0; folder < folders; folder++) {
        if (readers[folder] == link_ranks(link))
            continue;
        struct share *share = &shares->of[shares->count];
        struct saved_query query = query_share(run, folder);
        struct manifest manifest = {0};
        if (readers[folder] == link_rank(link))
            TRY(saved_peek(run->context, &manifest, &query, true));
        *share = share_of(&manifest);
        TRY(link_broadcast(link, share, sizeof *share, readers[folder]));
        share->folder = folder;
        share->reader = readers[folder];
        shares->count += share->first < share->last;
    }
    keep_apart(shares);
    return MILU_OK;
}

milu_status shares_find(struct run *run) {
    const struct plan_limits *limits = &run->request->limits;
    uint64_t folders = 0;
    if (!limits->scratch.count || !all_terms(run).series)
        return MILU_OK;
    rank_folders_list(&limits->scratch, count_folder, &folders);
    TRY(link_reduce(limits->link, &folders, LINK_MAX));
    if (!folders)
        return MILU_OK;
    size_t bytes = sizeof *run->shares + folders * sizeof *run->shares->of;
    run->shares = calloc(1, bytes);
    if (!run->shares)
        return memory_limit_refused(run->context, bytes);
    run->shares->terms = all_terms(run);
    unsigned *readers;
    milu_status status =
        saved_locate(run->context, limits->link, &readers, (unsigned)folders, query_share, run);
    if (status == MILU_OK)
        status = describe_all(run, readers, (unsigned)folders);
    free(readers);
    if (status != MILU_OK || !run->shares->count)
        shares_free(run);
    return status;
}

void shares_free(struct run *run) {
    free(run->shares);
    run->shares = NULL;
}

static struct checked load(struct run *run, const struct share *share, unsigned index,
                           uint64_t limbs) {
    struct engine *engine = run->workplace.engine;
    struct saved_query query = query_share(run, share->folder);
    struct wanted wanted = {run, share};
    query.suits = is_wanted;
    query.self = &wanted;
    struct number *number = number_from(engine, limbs, addend_word(0, 0));
    saved_load(engine, slice_all(number), &query, share->reader,
               (share->is_tail ? tail_names : sum_names)[index]);
    run->checker.log.inherited_unchecked |= !share->was_checked;
    return (struct checked){number, share->residue[index]};
}

struct series_tail shares_tail(struct run *run, struct series_tail tail) {
    const struct share *last = &run->shares->of[run->shares->count - 1];
    if (!last->is_tail || last->first >= tail.size.terms.first ||
        tail.size.terms.series != run->shares->terms.series)
        return tail;
    tail.size = tail_size_of(run, last);
    for (unsigned part = TAIL_U; part <= TAIL_V; part++) {
        number_release(run->workplace.engine, tail.of[part].value);
        tail.of[part] = load(run, last, part, tail_limbs(tail.size).of[part]);
    }
    return tail;
}

/* `count` shares lie in the terms. */
static struct pqt sum_around(struct run *run, struct splitter *splitter, struct term_range terms,
                             const struct share *shares, unsigned count, bool with_p) {
    if (!count)
        return team_split(splitter, terms, with_p);
    unsigned lower = count / 2;
    uint64_t middle = shares[lower].first;
    if (middle == terms.first)
        middle = shares[lower++].last;
    if (middle < terms.last) {
        struct pqt left = sum_around(run, splitter, terms_between(terms, terms.first, middle),
                                     shares, lower, true);
        return pqt_join(&run->checker, left,
                        sum_around(run, splitter, terms_between(terms, middle, terms.last),
                                   shares + lower, count - lower, with_p));
    }
    struct pqt sums = {.terms = terms};
    for (unsigned part = 0; part < (with_p ? SHARE_SUMS : PQT_P); part++)
        sums.of[part] = load(run, shares, part, terms_limbs(terms).of[part]);
    return sums;
}

struct pqt shares_sum(struct run *run, struct splitter *splitter, struct term_range block,
                      bool with_p) {
    const struct shares *shares = run->shares;
    unsigned first = 0, count = 0;
    while (first < shares->count && shares->of[first].last <= block.first)
        first++;
    while (first + count < shares->count && shares->of[first + count].last <= block.last &&
           !shares->of[first + count].is_tail && block.series == shares->terms.series)
        count++;
    if (count)
        block.first = word_min(block.first, shares->of[first].first);
    return sum_around(run, splitter, block, shares->of + first, count, with_p);
}
