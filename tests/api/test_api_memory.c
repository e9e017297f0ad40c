/* Fails each of the library's allocations in turn. The linker sends them through the wrappers
 * here, which also count what is outstanding. Those of libc and GMP are not seen. */
#include <errno.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "api_support.h"
#include "support/folder.h"
#include "support/wrap.h"

enum { HELD_MAX = 256 };
static void *held[HELD_MAX];
static long countdown; /* the allocation that takes this to 0 fails */
static long mapped_bytes;

static bool refuses(void) {
    if (__atomic_sub_fetch(&countdown, 1, __ATOMIC_RELAXED) != 0)
        return false;
    errno = ENOMEM;
    return true;
}

/* Puts `to` in a slot that has `from`. Freeing what libc allocated finds none. */
static void *swap_held(void *from, void *to) {
    for (int i = 0; i < HELD_MAX && from != to; i++)
        if (__sync_bool_compare_and_swap(&held[i], from, to))
            break;
    return to;
}

WRAP(void *, malloc, (size_t size)) {
    return refuses() ? NULL : swap_held(NULL, real_malloc(size));
}

WRAP(void *, calloc, (size_t count, size_t size)) {
    return refuses() ? NULL : swap_held(NULL, real_calloc(count, size));
}

WRAP(void *, aligned_alloc, (size_t alignment, size_t size)) {
    return refuses() ? NULL : swap_held(NULL, real_aligned_alloc(alignment, size));
}

WRAP(void *, realloc, (void *old, size_t size)) {
    return refuses() ? NULL : swap_held(old, real_realloc(old, size));
}

WRAP(char *, strdup, (const char *text)) {
    return refuses() ? NULL : swap_held(NULL, real_strdup(text));
}

WRAP(void, free, (void *memory)) {
    swap_held(memory, NULL);
    real_free(memory);
}

WRAP(void *, mmap, (void *at, size_t size, int access, int flags, int file, off_t offset)) {
    void *memory = refuses() ? MAP_FAILED : real_mmap(at, size, access, flags, file, offset);
    if (memory != MAP_FAILED)
        __atomic_add_fetch(&mapped_bytes, (long)size, __ATOMIC_RELAXED);
    return memory;
}

WRAP(int, munmap, (void *at, size_t size)) {
    __atomic_sub_fetch(&mapped_bytes, (long)size, __ATOMIC_RELAXED);
    return real_munmap(at, size);
}

static int outstanding(void) {
    int count = 0;
    for (int i = 0; i < HELD_MAX; i++)
        count += held[i] != NULL;
    return count;
}

/* Asserts that its result is right if it returns MILU_OK. */
typedef milu_status job(milu_context *context);

static void fail_each_allocation(job *run, long at_least) {
    int before = outstanding(), done_without = 0;
    for (long turn = 1;; turn++) {
        countdown = turn;
        milu_context *context = milu_create();
        milu_status status = context ? milu_set(context, "threads", "2") : MILU_NO_MEMORY;
        if (status == MILU_OK)
            status = run(context);
        bool refused = countdown <= 0;
        countdown = 0;
        /* A job can do without two allocations only: those for its second thread. */
        if (refused && status == MILU_OK)
            assert_in_range(++done_without, 1, 2);
        else
            assert_int_equal(status, refused ? MILU_NO_MEMORY : MILU_OK);
        if (context && status != MILU_OK) {
            assert_fails(context, status, MILU_NO_MEMORY, "memory");
            assert_succeeds(context, run(context));
        }
        milu_destroy(context);
        assert_int_equal(outstanding(), before);
        assert_int_equal(mapped_bytes, 0);
        if (!refused) {
            print_message("failed %ld allocations in turn\n", turn - 1);
            assert_true(turn > at_least);
            return;
        }
    }
}

static milu_status decimals(milu_context *context) {
    static char text[1003];
    milu_status status = milu_digits(context, text, sizeof text, 1000);
    assert_string_equal(status == MILU_OK ? text + 982 : text,
                        status == MILU_OK ? "66111959092164201989" : "");
    return status;
}

static milu_status hex_file(milu_context *context) {
    milu_status status = milu_set(context, "base", "16");
    if (status == MILU_OK)
        status = milu_digits_to_file(context, "pi.txt", 16);
    if (status == MILU_OK)
        folder_assert_holds("pi.txt", "3.243f6a8885a308d3");
    return status;
}

static milu_status with_scratch(milu_context *context) {
    milu_status status = milu_set(context, "scratch", "scratch");
    return status == MILU_OK ? decimals(context) : status;
}

static milu_status sums(milu_context *context) {
    char hex[9];
    double value = 0;
    milu_status status = milu_at(context, hex, sizeof hex, 381, 8);
    if (status == MILU_OK)
        status = milu_estimate(context, &value, "halton", 1000);
    assert_true(status != MILU_OK || (strcmp(hex, "180e6c9e") == 0 && value == 3.148));
    return status;
}

/* Grows the tables and the workspace, and takes an operand in pieces. */
static milu_status products(milu_context *context) {
    static const uint64_t three[40000] = {3};
    static uint64_t product[43000];
    milu_status status = MILU_OK;
    for (size_t n = 1000; n <= 3000 && status == MILU_OK; n += 2000) {
        product[0] = 0;
        status = milu_mul(context, product, three, n * n / 225, three, n);
        assert_true(status != MILU_OK || product[0] == 9);
    }
    return status;
}

/* 10^40000 by way of its text, its root, and its quotient by that. */
static milu_status integers(milu_context *context) {
    enum { DIGITS = 40001, LIMBS = 2200 };
    static char text[DIGITS + 2];
    static uint64_t a[LIMBS], root[LIMBS / 2], quotient[LIMBS], rest[LIMBS];
    size_t length = 0;
    memset(text, '0', DIGITS);
    text[0] = '1';
    TRY(milu_from_text(context, a, LIMBS, text, DIGITS, 10));
    TRY(milu_sqrtrem(context, root, rest, a, LIMBS));
    TRY(milu_divrem(context, quotient, LIMBS, rest, a, LIMBS, root, LIMBS / 2));
    TRY(milu_to_text(context, text, sizeof text, &length, quotient, LIMBS, 10));
    assert_true(length == DIGITS / 2 + 1 && text[0] == '1' && strspn(text + 1, "0") == DIGITS / 2);
    return MILU_OK;
}

static void test_each_allocation(void **state) {
    (void)state;
    fail_each_allocation(decimals, 5);
    fail_each_allocation(hex_file, 6);
    fail_each_allocation(with_scratch, 6);
    fail_each_allocation(sums, 2);
    fail_each_allocation(products, 6);
    fail_each_allocation(integers, 6);
}

int main(void) {
    const struct CMUnitTest tests[] = {test_in_folder(test_each_allocation)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
