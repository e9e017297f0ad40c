/* If the engine comes to call another function of GMP's, this library fails to link until that is
 * listed here. gmp.h is left out, since it would have these exported. */
#include "apps/accelerator/borrowed.h"

#include <stdatomic.h>
#include <stdint.h>

#include "base/os/library.h"

enum { ADD_N, SUB_N, MUL_1, ADDMUL_1, SUBMUL_1, MUL, FUNCTIONS };

static const char *const names[FUNCTIONS] = {
    [ADD_N] = "__gmpn_add_n",       [SUB_N] = "__gmpn_sub_n",       [MUL_1] = "__gmpn_mul_1",
    [ADDMUL_1] = "__gmpn_addmul_1", [SUBMUL_1] = "__gmpn_submul_1", [MUL] = "__gmpn_mul"};

static void *_Atomic functions[FUNCTIONS];
static atomic_bool borrowed;

/* Threads that borrow at once may mix two GMPs, whose public functions do the same. */
void borrow_from(void *library) {
    void *found[FUNCTIONS];
    for (int i = 0; i < FUNCTIONS; i++) {
        found[i] = library_function(library, names[i]);
        if (borrowed || !found[i])
            return;
    }
    for (int i = 0; i < FUNCTIONS; i++)
        functions[i] = found[i];
    borrowed = true;
}

bool has_borrowed(void) {
    return borrowed;
}

// NOLINTBEGIN(bugprone-macro-parentheses): the last two are lists in parentheses
#define BORROWED(symbol, index, parameters, arguments)                                             \
    uint64_t borrowed_##index parameters __asm__(symbol);                                          \
    uint64_t borrowed_##index parameters {                                                         \
        return ((__typeof__(borrowed_##index) *)functions[index])arguments;                        \
    }
// NOLINTEND(bugprone-macro-parentheses)

// clang-format off
BORROWED("__gmpn_add_n", ADD_N, (uint64_t *r, const uint64_t *a, const uint64_t *b, long n), (r, a, b, n))
BORROWED("__gmpn_sub_n", SUB_N, (uint64_t *r, const uint64_t *a, const uint64_t *b, long n), (r, a, b, n))
BORROWED("__gmpn_mul_1", MUL_1, (uint64_t *r, const uint64_t *a, long n, uint64_t b), (r, a, n, b))
BORROWED("__gmpn_addmul_1", ADDMUL_1, (uint64_t *r, const uint64_t *a, long n, uint64_t b), (r, a, n, b))
BORROWED("__gmpn_submul_1", SUBMUL_1, (uint64_t *r, const uint64_t *a, long n, uint64_t b), (r, a, n, b))

/* The library exports an mpn_mul of its own, so the linker renames the engine's calls. */
BORROWED("__wrap___gmpn_mul", MUL, (uint64_t *r, const uint64_t *a, long m, const uint64_t *b, long n), (r, a, m, b, n))
// clang-format on
