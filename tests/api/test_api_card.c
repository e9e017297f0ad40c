/* The public interface on a CUDA card. Skipped without one. */
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "api_support.h"

enum { COUNT = 1000000 };

static void test_products(void **state) {
    (void)state;
    milu_context *context = CONTEXT_WITH("device", "gpu");
    assert_products(context, 100000);
    assert_product(context, 3000000, 2500001, FILL_ONES, &(uint64_t){1});
    assert_product(context, 5, 3, FILL_RANDOM, &(uint64_t){1});
    milu_destroy(context);
}

/* Each is checked by its residue, from several threads where it is long. */
static void test_hard_products(void **state) {
    (void)state;
    uint64_t seed = 1;
    milu_context *context = CONTEXT_WITH("device", "gpu");
    for (enum hard_family family = 0; family <= HARD_CANCELLING; family++) {
        for (int i = 0; i < 40; i++)
            assert_hard_product(context, family, ISA_PORTABLE, 1, 30000, &seed);
        assert_hard_product(context, family, ISA_PORTABLE, 300000, 1000000, &seed);
    }
    milu_destroy(context);
}

static void test_integers(void **state) {
    (void)state;
    uint64_t seed = 1;
    milu_context *context = CONTEXT_WITH("device", "gpu");
    assert_integers(context, 200, 30000, 60, &seed);
    assert_integers(context, 100000, 1000000, 3, &seed);
    assert_division(context, 3000000, 300, &seed);
    milu_destroy(context);
}

static void test_memory_cap(void **state) {
    (void)state;
    static uint64_t a[COUNT];
    static uint64_t product[2 * COUNT];
    milu_context *context = CONTEXT_WITH("device", "gpu:0", "gpu-memory", "1MB");
    assert_fails(context, milu_mul(context, product, a, COUNT, a, COUNT), MILU_NO_MEMORY, "card");
    milu_destroy(context);
}

/* Returns its context if every result is right. */
static void *work(void *context) {
    static const uint64_t a[] = {UINT64_MAX};
    static _Thread_local char text[COUNT + 3];
    uint64_t square[2];
    int right = milu_mul(context, square, a, 1, a, 1) == MILU_OK && square[0] == 1 &&
                milu_digits(context, text, sizeof text, COUNT) == MILU_OK &&
                strcmp(text + COUNT - 18, "22090106105779458151") == 0 &&
                strcmp(milu_fact(context, "hash61"), "404089929205932130") == 0 &&
                strcmp(milu_fact(context, "device"), "gpu") == 0 &&
                milu_at(context, text, sizeof text, COUNT, 16) == MILU_OK &&
                strcmp(text, "26c65e52cb459350") == 0 &&
                milu_mul(context, square, a, 1, a, 1) == MILU_OK && square[1] == UINT64_MAX - 1;
    return right ? context : NULL;
}

/* Each context then goes on with its engine on another thread. */
static void test_contexts_at_once(void **state) {
    (void)state;
    milu_context *contexts[2];
    pthread_t threads[2];
    for (int i = 0; i < 2; i++) {
        contexts[i] = CONTEXT_WITH("device", "gpu:0");
        assert_int_equal(pthread_create(&threads[i], NULL, work, contexts[i]), 0);
    }
    for (int i = 0; i < 2; i++) {
        void *result = NULL;
        pthread_join(threads[i], &result);
        if (!result)
            fail_msg("a wrong result, or: %s", milu_message(contexts[i]));
        assert_product(contexts[i], 1, 1, FILL_RANDOM, &(uint64_t){1});
        milu_destroy(contexts[i]);
    }
}

/* A host's own use of CUDA, through the driver. */
static struct {
    int (*create)(void **context, unsigned flags, int device);
    int (*destroy)(void *context);
    int (*get)(void **context);
    int (*set)(void *context);
    void *context;
    int reports, surprises;
} host;

static void check_host_context(void *user, const char *phase, double done) {
    (void)user, (void)phase, (void)done;
    void *current = &host;
    host.reports++;
    host.surprises += host.get(&current) != 0 || current != host.context;
}

static void assert_host_context_stays(const char *device) {
    milu_context *context = CONTEXT_WITH("device", device);
    host.reports = host.surprises = 0;
    milu_on_progress(context, check_host_context, NULL);
    if (!work(context))
        fail_msg("a wrong result, or: %s", milu_message(context));
    assert_true(host.reports > 0);
    check_host_context(NULL, "", 0);
    milu_destroy(context); /* which closes the engine of the last product */
    check_host_context(NULL, "", 0);
    assert_int_equal(host.surprises, 0);
}

static void test_host_keeps_its_cuda_context(void **state) {
    (void)state;
    void *driver = dlopen("libcuda.so.1", RTLD_NOW);
    assert_non_null(driver);
    host.create = dlsym(driver, "cuCtxCreate_v2");
    host.destroy = dlsym(driver, "cuCtxDestroy_v2");
    host.get = dlsym(driver, "cuCtxGetCurrent");
    host.set = dlsym(driver, "cuCtxSetCurrent");
    assert_int_equal(host.set(NULL), 0);
    assert_host_context_stays("gpu");
    assert_int_equal(host.create(&host.context, 0, 0), 0);
    assert_host_context_stays("gpu");
    assert_host_context_stays("gpu:0,0");
    assert_int_equal(host.destroy(host.context), 0);
}

/* What cudaDeviceReset does. It frees all that milu had on the card, the kernels too. */
static void test_after_reset_by_host(void **state) {
    (void)state;
    int (*reset)(int device) =
        dlsym(dlopen("libcuda.so.1", RTLD_NOW), "cuDevicePrimaryCtxReset_v2");
    for (int round = 0; round < 3; round++) {
        milu_context *context = CONTEXT_WITH("device", "gpu:0");
        if (!work(context))
            fail_msg("a wrong result, or: %s", milu_message(context));
        milu_destroy(context);
        assert_int_equal(reset(0), 0);
    }
}

/* CUDA does not survive a fork. The child is told so, and can go on with the CPU. */
static void test_after_fork(void **state) {
    (void)state;
    milu_context *context = CONTEXT_WITH("device", "gpu");
    assert_non_null(work(context));
    pid_t child = fork();
    if (child == 0) {
        static char text[10 * COUNT + 3];
        alarm(120);
        int right = !work(context) && strstr(milu_message(context), "forked") &&
                    milu_set(context, "threads", "1") == MILU_OK &&
                    milu_set(context, "device", "auto") == MILU_OK &&
                    milu_digits(context, text, sizeof text, sizeof text - 3) == MILU_OK &&
                    strcmp(milu_fact(context, "hash61"), "674276748858972329") == 0;
        milu_destroy(context);
        _exit(!right);
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
    assert_non_null(work(context));
    milu_destroy(context);
}

int main(void) {
    milu_context *context = milu_create();
    milu_device devices[2];
    size_t count = 0;
    milu_status status = milu_devices(context, devices, 2, &count);
    milu_destroy(context);
    if (status != MILU_OK)
        return 1;
    if (count < 2 || strcmp(devices[1].id, "gpu:0") != 0)
        return skip_program("card", "no card");
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_products),
                                       cmocka_unit_test(test_hard_products),
                                       cmocka_unit_test(test_integers),
                                       cmocka_unit_test(test_memory_cap),
                                       cmocka_unit_test(test_contexts_at_once),
                                       cmocka_unit_test(test_host_keeps_its_cuda_context),
                                       cmocka_unit_test(test_after_reset_by_host),
                                       cmocka_unit_test(test_after_fork)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
