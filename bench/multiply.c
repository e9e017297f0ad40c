/* Times balanced products by size: GMP, milu, milu's NTT alone, and perhaps one more library.
 *
 *     bench_multiply [MOST_LIMBS [THREADS [portable|avx2|avx512]]]
 *
 * Compiled with -DPEER=NAME, it also times the function NAME, which is called as mpn_mul_n is. */
#include <gmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "base/os/clock.h"
#include "mul/cpu/multiplier.h"
#include "mul/cpu/ntt.h"

enum method { GMP, OTHER, NTT, MILU, METHODS };
enum { HUGE_PAGE = 2 << 20 };

typedef void balanced_product(mp_ptr product, mp_srcptr a, mp_srcptr b, mp_size_t limbs);

#ifdef PEER
balanced_product PEER;
#else
#define PEER NULL
#endif
static balanced_product *const peer = PEER;

static void *allocate(uint64_t bytes) {
    void *memory = aligned_alloc(HUGE_PAGE, word_round_up(bytes, HUGE_PAGE));
    if (!memory) {
        fputs("bench_multiply: out of memory; try fewer limbs\n", stderr);
        exit(3);
    }
    madvise(memory, bytes, MADV_HUGEPAGE);
    return memset(memory, 0, bytes);
}

static void run(enum method method, const struct multiplier *multiplier, const struct job *job,
                struct workspace workspace) {
    const struct context *context = multiplier->context;
    balanced_product *other = method == GMP ? mpn_mul_n : peer;
    if (method == MILU)
        multiplier_run(multiplier, job, NULL, workspace, context->threads);
    else if (method == NTT)
        ntt_multiply(multiplier->ntt, job,
                     &(struct job_call){context, context->threads, workspace});
    else if (other)
        other(job->result[0], job->operand[0], job->operand[1],
              (mp_size_t)job->shape.operand[0].limbs);
}

/* Prints the best of a few alternating rounds. False if a product differs from GMP's. */
static bool compare(const struct multiplier *multiplier, uint64_t n) {
    uint64_t *limbs = allocate(6 * n * sizeof *limbs);
    mpn_random(limbs, (mp_size_t)(2 * n));
    struct job job = {.shape = {PRODUCT_EXACT, 2, 1, {{n, 0}, {n, 0}}, {{1, {{0, 1}}, 0, 2 * n}}},
                      .operand = {limbs, limbs + n}};
    enum isa isa = multiplier->context->isa;
    int threads = multiplier->context->threads;
    uint64_t bytes = word_max(
        ntt_cost(isa, multiplier->tuning.cache_bytes, &job.shape, threads, UINT64_MAX - 1).bytes,
        multiplier_workspace(multiplier, &job.shape, threads, UINT64_MAX));
    struct workspace workspace = {allocate(bytes), bytes};

    double best[METHODS] = {0};
    bool agree = true;
    uint64_t repeats = ceil_div(20000, n);
    for (int round = 0; round < (n < 1000000 ? 5 : 2); round++)
        for (enum method method = GMP; method < METHODS; method++) {
            if (method == OTHER && !peer)
                continue;
            job.result[0] = limbs + (method == GMP ? 2 : 4) * n;
            memset(job.result[0], 0, 2 * n * sizeof *limbs);
            double start = clock_seconds();
            for (uint64_t i = 0; i < repeats; i++)
                run(method, multiplier, &job, workspace);
            double cost = 1e9 * (clock_seconds() - start) / (double)(repeats * n);
            best[method] = round == 0 || cost < best[method] ? cost : best[method];
            agree &= mpn_cmp(job.result[0], limbs + 2 * n, (mp_size_t)(2 * n)) == 0;
        }
    printf("%10llu", (unsigned long long)n);
    for (enum method method = GMP; method < METHODS; method++)
        if (best[method] > 0)
            printf(" %8.1f", best[method]);
        else
            printf(" %8s", "-");
    printf(" %8.2f%s\n", best[GMP] / best[MILU], agree ? "" : "  WRONG");
    free(workspace.start);
    free(limbs);
    return agree;
}

int main(int argc, char **argv) {
    struct context context;
    context_init(&context);
    uint64_t most = argc > 1 ? strtoull(argv[1], NULL, 10) : 10000000;
    context.threads = argc > 2 ? (int)strtol(argv[2], NULL, 10) : 1;
    if (argc > 3)
        for (context.isa = 0; context.isa < ISA_COUNT; context.isa++)
            if (isa_runs(context.isa) && strcmp(argv[3], isa_name(context.isa)) == 0)
                break;
    if (most < 10 || context.threads < 1 || context.isa == ISA_COUNT) {
        fputs("usage: bench_multiply [MOST_LIMBS [THREADS [" ISA_NAMES "]]]\n", stderr);
        return 2;
    }
    struct tuning tuning = tuning_default(context.isa);
    struct multiplier multiplier;
    multiplier_init(&multiplier, &context, &tuning, 2 * most);
    if (multiplier_load(&multiplier) != MILU_OK) {
        fprintf(stderr, "bench_multiply: %s\n", context.message);
        return 3;
    }
    printf("ns per operand limb; %s; threads: %d (GMP uses one)\n", isa_name(context.isa),
           context.threads);
    printf("%10s %8s %8s %8s %8s %8s\n", "limbs", "GMP", "peer", "NTT", "milu", "GMP/milu");
    bool agree = true;
    for (uint64_t decade = 10; decade <= most; decade *= 10)
        for (uint64_t step = 1; step < 10 && step * decade <= most; step = step * 5 / 2)
            agree &= compare(&multiplier, step * decade);
    multiplier_clear(&multiplier);
    return !agree;
}
