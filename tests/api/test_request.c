/* The table of a computation's options, and the request that their values make. */
#include <stdlib.h>
#include <string.h>

#include "api/request.h"
#include "api_support.h"
#include "support/testing.h"

static void set(struct compute_options *options, int id, const char *text) {
    struct context context;
    context_init(&context);
    assert_int_equal(option_parse(&context, options, &compute_option_table[id], text), MILU_OK);
}

static void options_reach_the_request(void **state) {
    (void)state;
    struct compute_options options = {0};
    struct constant constant;
    assert_int_equal(request_constant(&(struct context){0}, &constant, &options), MILU_OK);
    struct digits_request request = request_digits(&options, &constant, 7);
    assert_true(request.digits == 7 && request.base == 10 && request.fault == FAULT_NONE);
    assert_true(!request.limits.memory && !request.limits.gpu_memory &&
                !request.limits.scratch.count);
    assert_int_equal(request.constant->integer_part, 3);

    set(&options, OPTION_BASE, "16");
    set(&options, OPTION_MEMORY, "2GB");
    set(&options, OPTION_GPU_MEMORY, "1KiB");
    set(&options, OPTION_SCRATCH, "work");
    set(&options, OPTION_SCRATCH, "more");
    set(&options, OPTION_INJECT_FAULT, "convert");
    request = request_digits(&options, &constant, 7);
    assert_true(request.base == 16 && request.fault == FAULT_CONVERT);
    assert_true(request.limits.memory == 2000000000 && request.limits.gpu_memory == 1024);
    assert_string_equal(folders_text(&request.limits.scratch).text, "work and more");
}

static void every_word_of_inject_fault_is_a_fault_of_its_own(void **state) {
    (void)state;
    char *words = strdup(compute_option_table[OPTION_INJECT_FAULT].value);
    unsigned seen = 1U << FAULT_NONE;
    for (char *word = strtok(words, "|"); word; word = strtok(NULL, "|")) {
        struct compute_options options = {0};
        set(&options, OPTION_SCRATCH, "more");
        set(&options, OPTION_INJECT_FAULT, word);
        unsigned fault = 1U << request_fault(&options);
        assert_false(seen & fault);
        seen |= fault;
    }
    free(words);
}

static void every_method_has_its_formula(void **state) {
    (void)state;
    char methods[] = REQUEST_METHODS;
    for (char *method = strtok(methods, "|"); method; method = strtok(NULL, "|")) {
        struct context context;
        struct sum_job job;
        context_init(&context);
        assert_int_equal(request_estimate(&context, &job, &(struct compute_options){0}, method, 9),
                         MILU_OK);
        assert_string_equal(sum_formula_name(job.formula), method);
    }
}

static void the_library_takes_every_option_of_the_table(void **state) {
    (void)state;
    milu_context *context = milu_create();
    for (int id = OPTION_END + 1; id < COMPUTE_OPTION_IDS; id++)
        assert_succeeds(context, milu_set(context, compute_option_table[id].name + 2, NULL));
    assert_fails(context, milu_set(context, "output", "pi.txt"), MILU_INVALID,
                 "choose from device, threads, isa, memory, gpu-memory, grid, block, base,");
    milu_destroy(context);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(options_reach_the_request),
        cmocka_unit_test(every_word_of_inject_fault_is_a_fault_of_its_own),
        cmocka_unit_test(every_method_has_its_formula),
        cmocka_unit_test(the_library_takes_every_option_of_the_table),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
