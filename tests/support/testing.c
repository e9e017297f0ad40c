#include "support/testing.h"

#include <math.h>
#include <stdlib.h>

#include "base/gmp_guarded.h"
#include "base/word.h"

bool tests_are_small(void) {
    return getenv("MILU_TEST_SMALL") && !getenv("MILU_TEST_FULL");
}

void limit_gmp_lengths(uint64_t limbs) {
    gmp_length_max = limbs ? limbs : GMP_LENGTH_MAX;
}

#if SANITIZED
void *workspace_allocate(uint64_t bytes) {
    return aligned_alloc(64, word_round_up(word_max(bytes, 1), 64));
}

void workspace_free(void *memory) {
    free(memory);
}
#else
/* Windows has no aligned_alloc. The byte before the memory says how far back its block starts. */
void *workspace_allocate(uint64_t bytes) {
    unsigned char *block = malloc(word_round_up(bytes, 64) + 64);
    if (!block)
        return NULL;
    unsigned char offset = (unsigned char)(64 - (uintptr_t)block % 64);
    block[offset - 1] = offset;
    return block + offset;
}

void workspace_free(void *memory) {
    unsigned char *start = memory;
    if (start)
        free(start - start[-1]);
}
#endif

/* SplitMix64, by Steele, Lea and Flood. */
uint64_t random_word(uint64_t *seed) {
    uint64_t word = *seed += 0x9e3779b97f4a7c15;
    word = (word ^ word >> 30) * 0xbf58476d1ce4e5b9;
    word = (word ^ word >> 27) * 0x94d049bb133111eb;
    return word ^ word >> 31;
}

uint64_t random_between(uint64_t *seed, uint64_t least, uint64_t most) {
    return least + random_word(seed) % (most - least + 1);
}

uint64_t random_size(uint64_t *seed, uint64_t least, uint64_t most) {
    double share = (double)(random_word(seed) >> 11) * 0x1p-53;
    uint64_t size = (uint64_t)((double)least * pow((double)(most + 1) / (double)least, share));
    return size > most ? most : size;
}

void random_fill(uint64_t *limbs, uint64_t count, enum fill kind, uint64_t *seed) {
    uint64_t run = 0;
    uint64_t value = UINT64_MAX;
    for (uint64_t i = 0; i < count; i++) {
        if (kind == FILL_RANDOM) {
            limbs[i] = random_word(seed);
        } else if (kind == FILL_RUNS && run-- == 0) {
            run = random_size(seed, 1, count);
            value = ~value;
            limbs[i] = random_word(seed);
        } else {
            limbs[i] = value;
        }
    }
}

enum isa next_isa(enum isa isa) {
    do
        isa++;
    while (isa < ISA_COUNT && !isa_runs(isa));
    return isa;
}

enum isa nth_isa(unsigned n) {
    enum isa isa = ISA_PORTABLE;
    for (; n > 0 && isa < ISA_COUNT; n--)
        isa = next_isa(isa);
    return isa;
}

unsigned isas_that_run(void) {
    unsigned count = 1;
    while (nth_isa(count) < ISA_COUNT)
        count++;
    return count;
}

enum isa random_isa(uint64_t *seed) {
    return nth_isa((unsigned)random_between(seed, 0, isas_that_run() - 1));
}
