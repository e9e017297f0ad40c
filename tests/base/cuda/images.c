/* Every kernel that the C code can ask for is in the embedded images. The mock of
 * support/mock_cuda.h looks each name up there, so no card is needed. */
#include <stdio.h>
#include <string.h>

/* The teaching kernels and the engine each have a type of this name. */
#define kernel_arguments teaching_arguments
#include "apps/lab/kernel/harness.h"
#undef kernel_arguments

#include "engine/gpu/cuda/cuda.h"
#include "engine/gpu/cuda/kernels.h"
#include "sum/sum.h"
#include "support/mock_cuda.h"
#include "support/testing.h"

static struct context context;
static int lookups;

static bool image_has(const struct cuda_image *image, const char *text, size_t bytes) {
    for (const char *at = image->start; (size_t)(image->end - at) >= bytes; at++)
        if (*at == *text && memcmp(at, text, bytes) == 0)
            return true;
    return false;
}

/* Machine code has a section for each kernel, and PTX an entry. */
static cuda_error kernel_load(cuda_kernel *kernel, struct cuda_image *image, const char *name) {
    char section[96], entry[96];
    snprintf(section, sizeof section, ".text.%s", name);
    snprintf(entry, sizeof entry, ".entry %s(", name);
    *kernel = NULL;
    lookups++;
    return image_has(image, section, strlen(section) + 1) || image_has(image, entry, strlen(entry))
               ? CUDA_OK
               : CUDA_NOT_FOUND;
}

static void assert_found(milu_status status) {
    if (status != MILU_OK)
        fail_msg("%s", context.message);
}

static int install(void **state) {
    (void)state;
    context_init(&context);
    context.device.kind = DEVICE_GPU;
    mock_cuda_install();
    mock_cuda.api.kernel_load = kernel_load;
    lookups = 0;
    return 0;
}

static void the_engines_kernels(void **state) {
    (void)state;
    struct queue *queue;
    assert_found(cuda_queue_table.open(&queue, &context, 16, 16));
    cuda_queue_table.close(queue);
    assert_int_equal(lookups, KERNELS);
}

static void the_kernels_of_sums(void **state) {
    (void)state;
    for (enum sum_formula formula = 0; formula < SUM_FORMULAS; formula++)
        for (int integers = 0; integers < 2; integers++) {
            struct sum_job job = {
                .formula = formula, .units = 1, .terms = 1, .precision = 128, .integers = integers};
            assert_found(sum_range(&context, &(struct accumulator){0}, &job, 0, 1));
        }
    assert_int_equal(lookups, 2 * SUM_FORMULAS);
}

static void the_teaching_kernels(void **state) {
    (void)state;
    for (enum kernel_id kernel = KERNEL_REDUCE; kernel <= KERNEL_NBODY; kernel++) {
        struct harness harness;
        assert_found(harness_init(&context, &harness, kernel));
        harness_clear(&harness);
    }
    assert_int_equal(lookups, KERNEL_NBODY + 1);
}

static void the_kernel_after_the_last_is_missing(void **state) {
    (void)state;
    char name[64];
    snprintf(name, sizeof name, ENGINE_KERNEL_NAME, (unsigned)KERNELS);
    assert_int_equal(cuda_load(&context, &(cuda_kernel){0}, &engine_image, name), MILU_DEVICE);
    assert_non_null(strstr(context.message, name));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(the_engines_kernels, install),
        cmocka_unit_test_setup(the_kernels_of_sums, install),
        cmocka_unit_test_setup(the_teaching_kernels, install),
        cmocka_unit_test_setup(the_kernel_after_the_last_is_missing, install),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
