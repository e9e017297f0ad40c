#include "api/integer/operation.h"

#include "base/count.h"
#include "base/os/machine.h"
#include "base/os/memory_limit.h"
#include "engine/cpu/cpu.h"
#include "engine/number.h"

/* Less memory than this is taken without asking how much is free. */
enum { MODEST_BYTES = 16 << 20 };

/* A dry run would cost a shorter operation than this a good part of its time. */
enum { UNPLANNED_LIMBS_MAX = 1 << 18 };

/* From bench_api_integers. */
enum { UNBALANCED_RATIO = 8 };

/* From bench_api_integers. */
struct integer_thresholds integer_thresholds_default(enum isa isa) {
    uint64_t shorter = isa_table[isa].fft_min, product = isa_table[isa].fft_min_unplanned;
    return (struct integer_thresholds){.shorter = shorter + shorter / 4,
                                       .product = product,
                                       .square = product + product / 8,
                                       .divide_shorter = product,
                                       .divide = 2 * product,
                                       .root = 9 * product,
                                       .to_decimal = 4 * product,
                                       .from_decimal = 4 * product,
                                       .hex = 256};
}

void integer_cache_init(struct integer_cache *cache, struct context *context, uint64_t memory,
                        uint64_t gpu_memory) {
    *cache = (struct integer_cache){context, memory, gpu_memory,
                                    .min = integer_thresholds_default(context->isa)};
    residue54_init(&cache->residue, context->isa);
}

void integer_cache_clear(struct integer_cache *cache) {
    engine_close(cache->engine);
    cache->engine = NULL;
}

/* On the CPU the check wakes no more threads than a product would. */
void operation_residues(const struct integer_cache *cache, uint64_t *residues,
                        const struct limb_span *spans, unsigned count) {
    const struct engine *engine = cache->engine;
    uint64_t share =
        engine && engine->in_place ? engine->setup.tuning.ntt_shared : RESIDUE54_THREAD_LIMBS;
    uint64_t threads =
        word_min(word_max(1, spans[0].count / share), (uint64_t)cache->context->threads);
    residue54_take(&cache->residue, residues, spans, count,
                   &(struct workers){cache->context, .threads = (int)threads});
}

/* What is being run, and where. */
struct request {
    struct integer_cache *cache;
    const struct operation *operation;
    const struct integer_card *card; /* NULL on the CPU */
};

/* On the engine that is open. MILU_WRONG if the result fails its check. */
static milu_status attempt(const struct request *request) {
    struct engine *engine = request->cache->engine;
    bool right = request->operation->attempt(engine, request->cache, request->operation->self);
    milu_status status = engine_wait(engine);
    return status == MILU_OK && !right ? MILU_WRONG : status;
}

static void attempt_dry(struct engine *engine, const void *self) {
    const struct request *request = self;
    request->operation->attempt(engine, request->cache, request->operation->self);
}

/* The most workspace that the host has for an operation, in place of `kept` bytes. */
static struct memory_limit host_limit(const struct integer_cache *cache,
                                      const struct operation *operation, uint64_t wanted,
                                      uint64_t kept) {
    if (wanted <= kept || (wanted <= MODEST_BYTES && !cache->memory))
        return (struct memory_limit){.bytes = word_max(kept, MODEST_BYTES)};
    uint64_t taken = machine_resident_bytes() + operation->result_bytes;
    struct memory_limit limit = memory_limit_capped(memory_limit_physical(0), cache->memory);
    limit = memory_limit_tighter(memory_limit_less(limit, taken), memory_limit_mappable());
    limit.bytes += kept;
    return limit;
}

static milu_status refuse_on_host(const struct integer_cache *cache,
                                  const struct operation *operation, uint64_t bytes,
                                  struct memory_limit limit) {
    return context_fail(cache->context, MILU_NO_MEMORY,
                        "%s needs %s of workspace beside its own %s, and %s", operation->name,
                        count_bytes(bytes).text, count_bytes(operation->result_bytes).text,
                        memory_limit_text(limit).text);
}

milu_status operation_require_memory(const struct integer_cache *cache,
                                     const struct operation *operation, uint64_t bytes) {
    struct memory_limit limit = host_limit(cache, operation, bytes, 0);
    return bytes <= limit.bytes ? MILU_OK : refuse_on_host(cache, operation, bytes, limit);
}

static milu_status refuse(const struct request *request, uint64_t bytes,
                          struct memory_limit limit) {
    if (!request->card)
        return refuse_on_host(request->cache, request->operation, bytes, limit);
    return context_fail(
        request->cache->context, MILU_NO_MEMORY,
        "%s needs %s on the card and %s can be had; raise gpu-memory, or use the CPU",
        request->operation->name, count_bytes(bytes).text, count_bytes(limit.bytes).text);
}

/* Sizes the operation by a dry run, and opens a larger engine unless the one that is kept will do.
 * An `exact` engine has no FFT, whose rounding test is not a proof. */
static milu_status fit_engine(const struct request *request, bool exact) {
    struct integer_cache *cache = request->cache;
    engine_opener *open = request->card ? request->card->open : cpu_engine_open;
    struct engine_setup kept = cache->engine ? cache->engine->setup : (struct engine_setup){0};
    struct engine_setup setup = {
        .context = cache->context,
        .tuning = tuning_default(cache->context->isa),
        .product_limbs = word_max(request->operation->product_limbs, kept.product_limbs),
        .capacity = UINT64_MAX};
    setup.tuning.fft_min = word_min(setup.tuning.fft_min, cache->min.shorter);
    setup.tuning.unbalanced_ratio = UNBALANCED_RATIO;
    if (exact)
        setup.tuning.fft_max = 0;
    if (!request->card && setup.product_limbs > kept.product_limbs) /* ahead of need, as below */
        setup.product_limbs = word_max(setup.product_limbs, 2 * kept.product_limbs);

    struct engine_needs needs;
    TRY(engine_dry_run(&needs, open, &setup, attempt_dry, request));
    struct memory_limit limit =
        request->card ? (struct memory_limit){.bytes = request->card->bytes_available}
                      : host_limit(cache, request->operation, needs.capacity, kept.capacity);
    setup.capacity = limit.bytes;
    if (needs.capacity > limit.bytes)
        TRY(engine_dry_run(&needs, open, &setup, attempt_dry, request));
    if (needs.capacity > limit.bytes)
        return refuse(request, needs.capacity, limit);
    if (cache->engine && needs.capacity <= kept.capacity &&
        setup.product_limbs == kept.product_limbs)
        return MILU_OK;

    /* Host memory costs nothing until it is touched. So that engine grows ahead of need, and rising
     * sizes renew it only now and then. */
    setup.capacity = needs.capacity;
    if (!request->card) {
        uint64_t ahead = needs.capacity > kept.capacity ? kept.capacity / 2 * 3 : kept.capacity;
        setup.capacity = word_min(word_max(needs.capacity, ahead), limit.bytes);
    }
    integer_cache_clear(cache);
    return open(&cache->engine, &setup);
}

/* Simply tries the CPU's engine. MILU_NO_MEMORY says that it was too small, and leaves it sound. */
static milu_status attempt_unplanned(const struct request *request) {
    struct engine *engine = request->cache->engine;
    if (!engine || !engine->in_place ||
        request->operation->product_limbs >
            word_min(engine->setup.product_limbs, UNPLANNED_LIMBS_MAX))
        return MILU_NO_MEMORY;
    engine->fastest_only = true;
    milu_status status = attempt(request);
    engine->fastest_only = false;
    if (status == MILU_NO_MEMORY)
        engine->status = MILU_OK;
    return status;
}

milu_status operation_run(struct integer_cache *cache, const struct operation *operation,
                          const struct integer_card *card) {
    struct request request = {cache, operation, card};
    milu_status status = attempt_unplanned(&request);
    if (status == MILU_NO_MEMORY) {
        TRY(fit_engine(&request, false));
        status = attempt(&request);
    }
    if (status == MILU_OK)
        return MILU_OK;

    /* A failure stays in its engine, and a wrong result may have come from damaged tables. */
    integer_cache_clear(cache);
    if (status != MILU_WRONG)
        return status;
    TRY(fit_engine(&request, true));
    status = attempt(&request);
    integer_cache_clear(cache);
    return status == MILU_WRONG ? operation_blame(cache, operation->name, card) : status;
}

milu_status operation_blame(const struct integer_cache *cache, const char *name, bool on_card) {
    return context_fail(cache->context, MILU_WRONG, "%s failed its residue check twice%s", name,
                        on_card ? " on the card; use the CPU, and test the card with milu stress"
                                : "; make sure that no other thread writes to its limbs, and test "
                                  "this machine with milu stress");
}
