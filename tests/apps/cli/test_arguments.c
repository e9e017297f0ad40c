/* The option table and the parser, with commands made for the purpose. */
#include <string.h>

#include "apps/cli/arguments.h"
#include "base/os/machine.h"
#include "support/testing.h"

static const struct command launch = {
    .name = "launch",
    .operands = "",
    .options = {OPTION_DEVICE, OPTION_THREADS, OPTION_ISA, OPTION_GRID, OPTION_BLOCK, OPTION_FROM}};
static const struct command wrap = {.name = "wrap",
                                    .operands = "WORD...",
                                    .most_operands = OPERANDS_ANY,
                                    .wraps_workload = true,
                                    .options = {OPTION_DEVICE_LIST, OPTION_THREADS_LIST}};
static const struct program program = {
    .name = "test", .commands = (const struct command *const[]){&launch, &wrap, NULL}};

static struct context context;
static struct arguments arguments;

static milu_status parse(const char *line) {
    static char copy[256];
    const char *words[32];
    int count = 0;
    memcpy(copy, line, strlen(line) + 1);
    words[count++] = copy;
    for (char *space = copy; (space = strchr(space, ' ')); words[count++] = space)
        *space++ = '\0';
    context_init(&context);
    arguments_clear(&arguments);
    TRY(arguments_init(&context, &arguments, &program, count, words));
    return options_configure(&context, &arguments.options.compute);
}

static void assert_chooses(const char *line, enum device_kind kind) {
    assert_int_equal(parse(line), MILU_OK);
    assert_int_equal(context.device.kind, kind);
}

static void options_imply_a_device(void **state) {
    (void)state;
    assert_chooses("launch", DEVICE_AUTO);
    assert_int_equal(context.threads, machine_threads());
    assert_chooses("launch --threads 2", DEVICE_CPU);
    assert_chooses("launch --isa auto", DEVICE_CPU);
    assert_chooses("launch --threads 2 --block 128", DEVICE_GPU);
    assert_int_equal(context.device.block, 128);
    assert_chooses("launch --device auto --threads 2", DEVICE_AUTO);
    assert_chooses("launch --grid 4 --device opencl:1", DEVICE_OPENCL);
    assert_int_equal(context.device.grid, 4);
    assert_chooses("launch --device gpu:1,0,1", DEVICE_GPU);
    assert_int_equal(context.device.workers, 3);
    assert_memory_equal(context.device.index, ((int[]){1, 0, 1}), 3 * sizeof(int));
    assert_int_equal(parse("launch --device cpu --grid 4"), MILU_INVALID);
}

static void a_wrapper_passes_on_what_is_not_its_own(void **state) {
    (void)state;
    assert_int_equal(parse("wrap --device cpu launch --from -1 --threads 1,2k --device gpu"),
                     MILU_OK);
    assert_int_equal(arguments.operand_count, 3);
    assert_string_equal(arguments.operands[0], "launch");
    assert_string_equal(arguments.operands[1], "--from");
    assert_string_equal(arguments.operands[2], "-1");
    assert_int_equal(arguments.options.threads_list.entries[1], 2000);
    assert_int_equal(arguments.options.device_list.length, 2);
    assert_int_equal(arguments.options.device_list.entries[1].kind, DEVICE_GPU);
    assert_int_equal(parse("wrap --threads 1,0"), MILU_INVALID);
}

static void reals_are_finite(void **state) {
    (void)state;
    assert_int_equal(parse("launch --from -.5e1"), MILU_OK);
    assert_true(arguments.options.from == -5);
    assert_int_equal(parse("launch --from nan"), MILU_INVALID);
    assert_int_equal(parse("launch --from 1e999"), MILU_INVALID);
    assert_int_equal(parse("launch --from 1x"), MILU_INVALID);
}

static void every_option_has_a_whole_row(void **state) {
    (void)state;
    for (int id = OPTION_END + 1; id < OPTION_IDS; id++) {
        const struct option *option = option_row(id);
        assert_true(option->name && option->help);
        assert_int_equal(option->value == NULL, option->kind == VALUE_NONE);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(options_imply_a_device),
        cmocka_unit_test(a_wrapper_passes_on_what_is_not_its_own),
        cmocka_unit_test(reals_are_finite),
        cmocka_unit_test(every_option_has_a_whole_row),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
