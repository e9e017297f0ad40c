/* Sums on the best OpenCL device, against the CPU. Skipped where there is none. */
#include <stdio.h>
#include <string.h>

#include "base/word.h"
#include "sum/opencl_device.h"
#include "support/device_cases.h"
#include "support/testing.h"

/* LeakSanitizer crashes in a process where PoCL has compiled a kernel. */
// NOLINTNEXTLINE(bugprone-reserved-identifier)
__attribute__((visibility("default"))) int __lsan_is_turned_off(void);
int __lsan_is_turned_off(void) {
    return 1;
}

/* A formula is compiled for each block size, so each gets one. */
static void every_formula_in_some_shape(void **state) {
    const struct opencl_devices *devices = *state;
    const uint64_t shapes[SUM_FORMULAS][2] = {
        [SUM_BELLARD] = {3, 33},      [SUM_LEIBNIZ] = {1, 1},  [SUM_TRAPEZOID] = {10, 10},
        [SUM_MONTECARLO] = {1, 1000}, [SUM_HALTON] = {0, 100}, [SUM_INTEGRAL] = {1000, 0}};
    uint64_t most = UINT64_MAX;
    for (int i = 0; i < devices->count; i++)
        most = word_min(most, devices->entries[i].block_max);
    for (enum sum_formula formula = 0; formula < SUM_FORMULAS; formula++) {
        struct device_choice device = {DEVICE_OPENCL, .grid = shapes[formula][0],
                                       .block = word_min(shapes[formula][1], most)};
        expect_formula_as_on_cpu(device, formula, false);
    }
}

static void failures(void **state) {
    (void)state;
    expect_failures((struct device_choice){.kind = DEVICE_OPENCL});
}

static void a_device_without_doubles_gets_only_integer_formulas(void **state) {
    (void)state;
    static const struct opencl_devices devices = {
        3,
        {{.name = "broken", .gpu = true, .doubles = true, .unusable = "it is off"},
         {.name = "cpu", .doubles = true},
         {.name = "floats", .gpu = true}}};
    struct context context;
    struct opencl_device device;
    for (enum sum_formula formula = 0; formula < SUM_FORMULAS; formula++) {
        bool integers = formula == SUM_BELLARD || formula == SUM_MONTECARLO;
        assert_int_equal(opencl_choose(&context, &device, &devices, -1, formula), MILU_OK);
        assert_string_equal(device.name, integers ? "floats" : "cpu");
        assert_int_equal(opencl_choose(&context, &device, &devices, 2, formula),
                         integers ? MILU_OK : MILU_DEVICE);
        assert_true(integers || strstr(context.message, "floats has no doubles"));
    }
    assert_int_equal(opencl_choose(&context, &device, &devices, 0, SUM_BELLARD), MILU_DEVICE);
    assert_non_null(strstr(context.message, "it is off"));
}

int main(void) {
    struct context context;
    static struct opencl_devices devices;
    if (opencl_list(&context, &devices) != MILU_OK)
        return skip_program("other", context.message);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(every_formula_in_some_shape, &devices),
        cmocka_unit_test(failures),
        cmocka_unit_test(a_device_without_doubles_gets_only_integer_formulas),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
