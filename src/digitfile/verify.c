#include "digitfile/verify.h"

#include "base/word.h"
#include "bbp/bbp.h"

/* A file that goes wrong early is found out by a short run, at 1% of the cost of the whole. Up to
 * COUNTED_MAX digits the whole takes seconds at most, and is still compared to count the errors. */
enum { PREVIEW_SHARE = 100, PREVIEW_MIN = 1000, PREVIEW_MAX = 1000000, COUNTED_MAX = 10000000 };

struct comparer {
    struct mismatch *mismatch;
    struct reader *reader;
    uint64_t count, limit;
};

/* The computation goes on after a difference: until its final check has passed, the wrong digit
 * could be its own and not the file's. */
static milu_status put(void *self, const char *digits, uint64_t count, uint64_t hash) {
    (void)hash;
    struct comparer *comparer = self;
    uint64_t compared = word_min(count, sub_saturating(comparer->limit, comparer->count));
    uint64_t position = comparer->count + 1;
    comparer->count += count;
    TRY(mismatch_compare(comparer->mismatch, comparer->reader, digits, position, compared));
    mismatch_extend(comparer->mismatch, digits + compared, count - compared);
    if (reader_reach(comparer->reader) < word_min(comparer->count, comparer->limit))
        return context_fail(comparer->reader->context, MILU_IO,
                            "%s became shorter while it was read; try again",
                            comparer->reader->source.name);
    return MILU_OK;
}

static milu_status start_again(void *self) {
    struct comparer *comparer = self;
    comparer->count = 0;
    *comparer->mismatch = (struct mismatch){0};
    return MILU_OK;
}

static milu_status compare_first(struct mismatch *mismatch, struct digits_result *result,
                                 struct reader *reader, uint64_t digits,
                                 struct digits_request request) {
    struct comparer comparer = {mismatch, reader, 0, digits};
    request.digits = digits + MISMATCH_AFTER;
    request.base = reader->base;
    *mismatch = (struct mismatch){0};
    TRY(digits_compute(reader->context, result, &request,
                       &(struct digit_sink){.put = put, .rewind = start_again, .self = &comparer}));
    return mismatch->position ? mismatch_explain(mismatch, reader) : MILU_OK;
}

/* On the CPU and without progress, checkpoints or scratch files. If memory is short, it succeeds
 * and changes nothing: the whole run then says how much is needed. */
static milu_status preview(struct mismatch *mismatch, struct digits_result *result,
                           struct reader *reader, uint64_t digits,
                           const struct digits_request *model) {
    struct context *context = reader->context;
    struct context usual = *context;
    context->progress = NULL;
    context->log.write = NULL;
    context->device = (struct device_choice){.kind = DEVICE_CPU};
    struct mismatch found;
    struct digits_result run;
    milu_status status =
        compare_first(&found, &run, reader, digits,
                      (struct digits_request){.constant = model->constant,
                                              .limits.memory = model->limits.memory});
    context->progress = usual.progress;
    context->log = usual.log;
    context->device = usual.device;
    if (status == MILU_NO_MEMORY)
        return MILU_OK;
    *mismatch = found;
    *result = run;
    return status;
}

milu_status verify_all(struct mismatch *mismatch, struct digits_result *result,
                       struct reader *reader, uint64_t digits, const struct digits_request *model) {
    uint64_t early = word_min(digits / PREVIEW_SHARE, PREVIEW_MAX);
    *mismatch = (struct mismatch){0};
    if (early >= PREVIEW_MIN)
        TRY(preview(mismatch, result, reader, early, model));
    if (!mismatch->position)
        return compare_first(mismatch, result, reader, digits, *model);
    return digits <= COUNTED_MAX ? preview(mismatch, result, reader, digits, model) : MILU_OK;
}

/* Positions that double up to the end. An extraction costs in proportion to its position, so all
 * of them together cost about twice the last. */
void verify_choose_spots(struct verify_spots *spots, uint64_t digits) {
    uint64_t last = sub_saturating(digits, VERIFY_SPOT_DIGITS) + 1;
    *spots = (struct verify_spots){.count = 1, .positions = {1}};
    for (int halvings = VERIFY_SPOTS_MAX - 2; halvings > 0; halvings--)
        if (last >> halvings >= spots->positions[spots->count - 1] + VERIFY_SPOT_DIGITS)
            spots->positions[spots->count++] = last >> halvings;
    if (last > 1)
        spots->positions[spots->count++] = last;
}

milu_status verify_spots(struct mismatch *mismatch, struct verify_spots *spots,
                         struct reader *reader, uint64_t digits) {
    *mismatch = (struct mismatch){0};
    verify_choose_spots(spots, digits);
    uint64_t reached = 0;
    for (int spot = 0; spot < spots->count; spot++) {
        char hex[VERIFY_SPOT_DIGITS + 1];
        uint64_t position = spots->positions[spot];
        TRY(bbp_digits(reader->context, hex, position, VERIFY_SPOT_DIGITS));
        TRY(mismatch_compare(mismatch, reader, hex, position, VERIFY_SPOT_DIGITS));
        uint64_t end = word_min(digits, position + VERIFY_SPOT_DIGITS - 1);
        spots->digits += end - word_max(reached, position - 1);
        reached = end;
        if (mismatch->position) {
            spots->count = spot + 1;
            TRY(bbp_digits(reader->context, mismatch->expected, mismatch->position,
                           MISMATCH_AFTER));
            return mismatch_explain(mismatch, reader);
        }
    }
    return MILU_OK;
}
