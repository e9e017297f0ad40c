#include "apps/accelerator/host_gmp.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "apps/accelerator/borrowed.h"
#include "apps/accelerator/settings.h"
#include "base/os/library.h"
#include "base/os/linux/interruptions.h"
#include "base/os/stack.h"

/* Those whose own tests have passed under the accelerator. */
static const char *const tested_versions[] = {"6.2.1", "6.3.0"};

/* Code that belongs to no library, such as a JIT compiler's, is noted in blocks of this size. */
enum { CALLERS_MAX = 1024, ANONYMOUS_BYTES = 1 << 20 };

/* Entries are only ever added, and without a lock, which a fork could leave held. */
static struct host_gmp callers[CALLERS_MAX];
static atomic_bool is_filled[CALLERS_MAX];
static atomic_uint caller_count;

const struct host_gmp *_Atomic host_gmp_hints[HOST_GMP_HINTS];

/* The mpn_mul that a library or one that it needs defines, unless that is the accelerator's. */
static void *product_within(const struct library_image *image) {
    void *library = image->path.text[0] ? library_find(image->path.text) : NULL;
    void *mul = library_function(library, "__gmpn_mul");
    bool is_own = library_function(library, "milu_gmp_version") != NULL;
    library_forget(library);
    return is_own ? NULL : mul;
}

/* Looks where the loader would: in the global scope, and then in the caller's own. A call that GMP
 * makes as its last act seems to come from whoever called GMP, and that may need no GMP by name, as
 * libffi does not. Any GMP in the process then serves. */
static void *product_for(const struct library_image *caller) {
    void *mul = library_next_function("__gmpn_mul");
    mul = mul ? mul : product_within(caller);
    struct library_image image;
    for (unsigned i = 0; !mul && library_image_numbered(&image, i); i++)
        mul = product_within(&image);
    return mul;
}

static bool is_tested(void *library) {
    const char *const *version = library_function(library, "__gmp_version");
    for (size_t i = 0; version && i < sizeof tested_versions / sizeof *tested_versions; i++)
        if (strcmp(*version, tested_versions[i]) == 0)
            return true;
    tally_note("GMP %.20s is not a tested version, so its divisions gain less",
               version ? *version : "of no name");
    return false;
}

struct lookup {
    struct host_gmp *gmp; /* to fill in */
    const void *caller;
};

/* The GMP is never unloaded, since its functions are kept. */
static void describe(void *self) {
    const struct lookup *lookup = self;
    struct host_gmp *gmp = lookup->gmp;
    const void *caller = lookup->caller;
    struct library_image image;
    settings_load();
    if (!library_image_at(&image, caller))
        image = (struct library_image){(uintptr_t)caller / ANONYMOUS_BYTES * ANONYMOUS_BYTES,
                                       .bytes = ANONYMOUS_BYTES};
    gmp->start = image.start;
    gmp->bytes = image.bytes;
    void *library =
        library_image_at(&image, product_for(&image)) ? library_find(image.path.text) : NULL;
    if (!library) { /* without the accelerator, the loader would have ended the program */
        fputs("libmilu-gmp: the program called GMP, but has loaded none\n", stderr);
        _Exit(127);
    }
    gmp->mul = library_function(library, "__gmpn_mul");
    gmp->mul_n = library_function(library, "__gmpn_mul_n");
    gmp->sqr = library_function(library, "__gmpn_sqr");
    gmp->mulmod_bnm1 = library_function(library, "__gmpn_mulmod_bnm1");
    gmp->sqrmod_bnm1 = library_function(library, "__gmpn_sqrmod_bnm1");
    gmp->is_tested = is_tested(library);
    borrow_from(library);
}

/* Two threads may add the same caller, which does no harm. Once the table is full, further callers
 * get the first GMP. */
static const struct host_gmp *add(const void *caller) {
    unsigned index = caller_count < CALLERS_MAX ? caller_count++ : CALLERS_MAX;
    if (index >= CALLERS_MAX) {
        for (index = 0; !is_filled[index];)
            index = (index + 1) % CALLERS_MAX;
        return &callers[index];
    }
    struct interruptions before;
    int host_errno = errno;
    interruptions_hold(&before);
    struct lookup lookup = {&callers[index], caller};
    struct spare_stack stack = {0}; /* paths take more than the smallest threads have */
    if (!stack_run(&stack, describe, &lookup))
        describe(&lookup);
    stack_clear(&stack);
    is_filled[index] = true;
    errno = host_errno;
    interruptions_allow(&before);
    return &callers[index];
}

const struct host_gmp *host_gmp_find(const void *caller) {
    const struct host_gmp *found = NULL;
    for (unsigned i = 0; !found && i < word_min(caller_count, CALLERS_MAX); i++)
        if (is_filled[i] && (uintptr_t)caller - callers[i].start < callers[i].bytes)
            found = &callers[i];
    found = found ? found : add(caller);
    atomic_store_explicit(&host_gmp_hints[(uintptr_t)caller / HOST_GMP_PAGE_BYTES % HOST_GMP_HINTS],
                          found, memory_order_release);
    return found;
}

/* Marks this library, and any other copy of it. */
MILU_API extern const char milu_gmp_version[];
const char milu_gmp_version[] = MILU_VERSION;
