/* What every test program needs: cmocka and seeded random data. */
#ifndef MILU_TESTS_TESTING_H
#define MILU_TESTS_TESTING_H

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/isa.h"
#include "support/skip.h"

#if defined __SANITIZE_ADDRESS__ || defined __SANITIZE_THREAD__
#define SANITIZED 1
#else
#define SANITIZED 0
#endif

#define skip_if_sanitized(reason) (SANITIZED ? skip_for("sanitizers", reason) : (void)0)

/* MILU_TEST_SMALL asks for sizes that suit an emulator, unless MILU_TEST_FULL is set too. */
bool tests_are_small(void);
#define scaled(small, usual) (tests_are_small() ? (small) : (usual))

/* For a case that has no small form. It still runs wherever it may not be skipped. */
#define skip_if_small()                                                                            \
    (tests_are_small() && skip_is_accepted("long") ? skip_for("long", "it has no small form")      \
                                                   : (void)0)

/* Makes the library treat more limbs than this as too many for one call of GMP; 0 undoes that. */
void limit_gmp_lengths(uint64_t limbs);

/* Memory on a 64-byte boundary, which ASan guards from its last byte on. */
void *workspace_allocate(uint64_t bytes);
void workspace_free(void *memory);

enum fill { FILL_RANDOM, FILL_ONES, FILL_RUNS, FILL_KINDS };

uint64_t random_word(uint64_t *seed);

/* Uniform in [least, most]. */
uint64_t random_between(uint64_t *seed, uint64_t least, uint64_t most);

/* In [least, most] with a uniform logarithm, so that every scale is tried. */
uint64_t random_size(uint64_t *seed, uint64_t least, uint64_t most);

/* FILL_RUNS gives long stretches of zero and all-ones limbs, which make carries travel. */
void random_fill(uint64_t *limbs, uint64_t count, enum fill kind, uint64_t *seed);

/* These four know only the ISAs that this CPU runs. ISA_COUNT follows the last. */
enum isa next_isa(enum isa isa);
enum isa nth_isa(unsigned n);
unsigned isas_that_run(void);
enum isa random_isa(uint64_t *seed);

#endif
