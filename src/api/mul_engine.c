/* A checked product of the caller's limbs, on the engine that the context keeps.
 *
 * The CPU's engine works on those limbs in place, and a card's on copies. The residues are always
 * taken on the host from the caller's own limbs, so they also cover the copies both ways. */
#include "api/mul.h"
#include "base/count.h"
#include "base/os/machine.h"
#include "base/os/memory_limit.h"
#include "engine/cpu/cpu.h"
#include "engine/number.h"

/* Less capacity than this is taken without asking how much memory is free. */
enum { MODEST_BYTES = 16 << 20 };

/* From bench_api_mul. */
enum { UNBALANCED_RATIO = 8 };

struct product {
    struct mul_operands in;
    uint64_t *limbs;
    const struct mul_card *card; /* NULL on the CPU */

    struct engine *engine;
    struct number *a, *b, *result; /* a square has no b */
};

void mul_cache_init(struct mul_cache *cache, struct context *context, uint64_t memory,
                    uint64_t gpu_memory) {
    uint64_t least = isa_table[context->isa].fft_min_unplanned;
    *cache = (struct mul_cache){.context = context,
                                .memory = memory,
                                .gpu_memory = gpu_memory,
                                .transform_min = least,
                                .square_min = least + least / 2};
    residue54_init(&cache->residue, context->isa);
}

void mul_cache_clear(struct mul_cache *cache) {
    engine_close(cache->engine);
    cache->engine = NULL;
}

static uint64_t limbs_of(const struct product *product) {
    return product->in.a_limbs + product->in.b_limbs;
}

/* Hands the numbers to the engine and multiplies. A card may still be at work afterwards. */
static void multiply(void *self) {
    struct product *product = self;
    struct engine *engine = product->engine;
    struct mul_operands in = product->in;
    product->a = number_input(engine, in.a, in.a_limbs);
    product->b = mul_is_square(in) ? NULL : number_input(engine, in.b, in.b_limbs);
    product->result = number_output(engine, product->limbs, limbs_of(product));
    struct slice factors[] = {slice_all(product->a),
                              slice_all(product->b ? product->b : product->a)};
    struct product_shape shape =
        number_product_shape(PRODUCT_EXACT, factors[0], factors[1], 0, limbs_of(product));
    number_multiply_into(engine, &product->result, NULL, factors, &shape);
}

/* Multiplies, and tells whether the residues agree. That means nothing if the engine has failed. */
static bool multiply_checked(const struct mul_cache *cache, struct product *product) {
    struct engine *engine = product->engine;
    struct mul_operands in = product->in;
    struct limb_span spans[] = {
        {product->limbs, limbs_of(product)}, {in.a, in.a_limbs}, {in.b, in.b_limbs}};
    uint64_t residues[3];
    unsigned operands = mul_is_square(in) ? 1 : 2;
    /* On the CPU the check wakes no more threads than the product does. */
    uint64_t share = engine->in_place ? engine->setup.tuning.ntt_shared : RESIDUE54_THREAD_LIMBS;
    uint64_t threads =
        word_min(word_max(1, spans[0].count / share), (uint64_t)cache->context->threads);
    struct workers workers = {cache->context, .threads = (int)threads};

    if (engine->in_place)
        multiply(product);
    else /* the other threads take the operands' residues while this one copies them */
        residue54_take(&cache->residue, residues + 1, spans + 1, operands, &workers,
                       &(struct errand){multiply, product});
    if (!engine_live(engine))
        return false;
    if (engine->in_place && in.b_limbs < cache->transform_min)
        return true; /* GMP made it */
    number_deliver(engine, product->limbs, product->result);
    residue54_take(&cache->residue, residues, spans, engine->in_place ? 1 + operands : 1, &workers,
                   NULL);
    return residues[0] == residue54_multiply(residues[1], residues[operands]);
}

/* On the engine that is open. MILU_WRONG if the product fails its check. */
static milu_status attempt(const struct mul_cache *cache, struct product *product) {
    struct engine *engine = product->engine = cache->engine;
    bool right = multiply_checked(cache, product);
    milu_status status = engine_wait(engine);
    number_release(engine, product->result);
    number_release(engine, product->b);
    number_release(engine, product->a);
    return status == MILU_OK && !right ? MILU_WRONG : status;
}

static void multiply_dry(struct engine *engine, const void *self) {
    struct product product = *(const struct product *)self;
    product.engine = engine;
    multiply(&product);
}

/* The most capacity that an engine may have in place of one with `kept` bytes. */
static struct memory_limit capacity_limit(const struct mul_cache *cache,
                                          const struct product *product, uint64_t wanted,
                                          uint64_t kept) {
    if (product->card)
        return (struct memory_limit){.bytes = product->card->bytes_available};
    if (wanted <= kept || (wanted <= MODEST_BYTES && !cache->memory))
        return (struct memory_limit){.bytes = word_max(kept, MODEST_BYTES)};
    /* The product's own pages may not be resident yet. */
    uint64_t taken = machine_resident_bytes() + limbs_of(product) * sizeof(uint64_t);
    struct memory_limit limit = memory_limit_capped(memory_limit_physical(0), cache->memory);
    limit = memory_limit_tighter(memory_limit_less(limit, taken), memory_limit_mappable());
    limit.bytes += kept;
    return limit;
}

static milu_status refuse(const struct mul_cache *cache, const struct product *product,
                          uint64_t bytes, struct memory_limit limit) {
    if (product->card)
        return context_fail(cache->context, MILU_NO_MEMORY,
                            "the product needs %s on the card and %s can be had; raise gpu-memory, "
                            "or use the CPU",
                            count_bytes(bytes).text, count_bytes(limit.bytes).text);
    return context_fail(cache->context, MILU_NO_MEMORY, "the product needs %s of workspace and %s",
                        count_bytes(bytes).text, memory_limit_text(limit).text);
}

/* Sizes the product by a dry run, and opens a larger engine unless the one that is kept will do.
 * An `exact` engine has no FFT, whose rounding test is not a proof. */
static milu_status fit_engine(struct mul_cache *cache, const struct product *product, bool exact) {
    engine_opener *open = product->card ? product->card->open : cpu_engine_open;
    struct engine_setup kept = cache->engine ? cache->engine->setup : (struct engine_setup){0};
    struct engine_setup setup = {.context = cache->context,
                                 .tuning = tuning_default(cache->context->isa),
                                 .product_limbs = word_max(limbs_of(product), kept.product_limbs),
                                 .capacity = UINT64_MAX};
    setup.tuning.fft_min = cache->transform_min;
    setup.tuning.unbalanced_ratio = UNBALANCED_RATIO;
    if (exact)
        setup.tuning.fft_max = 0;

    struct engine_needs needs;
    TRY(engine_dry_run(&needs, open, &setup, multiply_dry, product));
    struct memory_limit limit = capacity_limit(cache, product, needs.capacity, kept.capacity);
    setup.capacity = limit.bytes;
    if (needs.capacity > limit.bytes)
        TRY(engine_dry_run(&needs, open, &setup, multiply_dry, product));
    if (needs.capacity > limit.bytes)
        return refuse(cache, product, needs.capacity, limit);
    if (cache->engine && needs.capacity <= kept.capacity &&
        setup.product_limbs == kept.product_limbs)
        return MILU_OK;

    /* Host memory costs nothing until it is touched. So that engine grows ahead of need, and rising
     * sizes renew it only now and then. */
    setup.capacity = needs.capacity;
    if (!product->card) {
        uint64_t ahead = needs.capacity > kept.capacity ? kept.capacity / 2 * 3 : kept.capacity;
        setup.capacity = word_min(word_max(needs.capacity, ahead), limit.bytes);
        if (setup.product_limbs > kept.product_limbs)
            setup.product_limbs = word_max(setup.product_limbs, 2 * kept.product_limbs);
    }
    mul_cache_clear(cache);
    return open(&cache->engine, &setup);
}

/* A dry run would cost a short product much of its time. So the CPU's engine is first simply tried,
 * and MILU_NO_MEMORY says that it was too small and has done nothing. */
static milu_status attempt_unplanned(const struct mul_cache *cache, struct product *product) {
    struct engine *engine = cache->engine;
    if (!engine || !engine->in_place || limbs_of(product) > engine->setup.product_limbs)
        return MILU_NO_MEMORY;
    engine->fastest_only = true;
    milu_status status = attempt(cache, product);
    engine->fastest_only = false;
    if (status == MILU_NO_MEMORY)
        engine->status = MILU_OK;
    return status;
}

milu_status mul_on_engine(struct mul_cache *cache, uint64_t *limbs, struct mul_operands in,
                          const struct mul_card *card) {
    struct product product = {.in = in, .card = card};
    product.limbs = limbs;
    milu_status status = attempt_unplanned(cache, &product);
    if (status == MILU_NO_MEMORY) {
        TRY(fit_engine(cache, &product, false));
        status = attempt(cache, &product);
    }
    if (status == MILU_OK)
        return MILU_OK;

    /* A failure stays in its engine, and a wrong product may have come from damaged tables. */
    mul_cache_clear(cache);
    if (status != MILU_WRONG)
        return status;
    TRY(fit_engine(cache, &product, true));
    status = attempt(cache, &product);
    mul_cache_clear(cache);
    if (status != MILU_WRONG)
        return status;
    return context_fail(cache->context, MILU_WRONG, "the product failed its residue check twice%s",
                        card ? " on the card; use the CPU, and test the card with milu stress"
                             : "; make sure that no other thread writes to its limbs, and test "
                               "this machine with milu stress");
}
