/* What milu does when CUDA calls fail, on the mock of support/mock_cuda.h. */
#include <string.h>

#include "engine/gpu/cuda/cuda.h"
#include "engine/gpu/kernel/kernel.h"
#include "mul/gpu/bus.h"
#include "sum/sum.h"
#include "support/mock_cuda.h"
#include "support/testing.h"

enum { ILLEGAL_ADDRESS = 700 };

static struct context install(int failing, cuda_error error) {
    struct context context;
    context_init(&context);
    context.device.kind = DEVICE_GPU;
    card_give_back();
    mock_cuda_install();
    mock_cuda.failing = failing;
    mock_cuda.error = error;
    return context;
}

static void assert_refused(const struct context *context, milu_status status, const char *reason) {
    assert_int_equal(status, MILU_DEVICE);
    if (!strstr(context->message, reason))
        fail_msg("\"%s\" does not say \"%s\"", context->message, reason);
}

static void a_missing_card_is_explained(void **state) {
    (void)state;
    static const struct {
        int driver, cards;
        cuda_error error;
        const char *reason;
    } cases[] = {
        {0, 0, CUDA_OK, "no NVIDIA driver is installed"},
        {13000, 0, CUDA_STUB_DRIVER, "no NVIDIA driver is installed"},
        {12040, 0, CUDA_OK, "is for CUDA 12.4 and this build needs 13"},
        {13000, 0, CUDA_NO_CARD, "finds no card"},
        {13000, 0, CUDA_OK, "finds no card"},
        {13000, 1, ILLEGAL_ADDRESS, "while counting the cards: a mock error"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        struct context context = install(2, cases[i].error);
        mock_cuda.driver = cases[i].driver;
        mock_cuda.cards = cases[i].cards;
        assert_refused(&context, card_count(&context, &(int){0}), cases[i].reason);
    }

    struct card card;
    struct context context = install(0, CUDA_OK);
    mock_cuda.api.capability_min = 100;
    assert_refused(&context, card_open(&context, &card, 0),
                   "mock 0 is sm_90 and this build starts");
    assert_refused(&context, cuda_check(&context, CUDA_NO_KERNEL_IMAGE, ""),
                   "no code for the card, only for sm_75 sm_90");
    cuda_api = NULL;
    assert_refused(&context, card_open(&context, &card, 0), "built without CUDA");
}

static void the_hosts_context_is_restored(void **state) {
    struct context context = install(0, CUDA_OK);
    cuda_context host = mock_cuda.current = (cuda_context)state;
    assert_int_equal(card_select(&context, 0), MILU_OK);
    assert_int_equal(card_select(&context, 1), MILU_OK);
    assert_ptr_not_equal(mock_cuda.current, host);
    assert_int_equal(card_give_back(), 1);
    assert_ptr_equal(mock_cuda.current, host);
    assert_int_equal(card_give_back(), CARD_NONE);
}

/* Fails each call of the job in turn, but for the last `closing`, whose errors no longer matter. */
static void fail_each_call(milu_status (*job)(struct context *), int closing) {
    struct context context = install(0, CUDA_OK);
    assert_int_equal(job(&context), MILU_OK);
    assert_int_equal(mock_cuda.held, 0);
    int calls = mock_cuda.calls;
    for (int failing = 1; failing <= calls; failing++) {
        bool memory = failing % 2;
        milu_status expected = memory ? MILU_NO_MEMORY : MILU_DEVICE;
        context = install(failing, memory ? CUDA_NO_MEMORY : ILLEGAL_ADDRESS);
        assert_int_equal(job(&context), failing <= calls - closing ? expected : MILU_OK);
        assert_int_equal(mock_cuda.held, 0);
    }
}

static milu_status use_queue(struct queue *queue) {
    const struct queue_table *table = &cuda_queue_table;
    TRY(table->copy(queue, strided_copy_of(queue->memory, "milu", 5)));
    TRY(table->launch(queue, (struct launch){.blocks = 1}, &(union kernel_arguments){0}));
    TRY(table->mark(queue));
    TRY(table->transfer(
        queue, (struct transfer){BUS_TO_HOST, queue->memory, queue->slots + 2 * 16, 5}, 2));
    TRY(table->transferred(queue, 2));
    assert_string_equal(queue->slots + 2 * 16, "milu");
    return table->wait(queue);
}

static milu_status queue_job(struct context *context) {
    struct queue *queue;
    TRY(cuda_queue_table.open(&queue, context, 16, 16));
    milu_status status = use_queue(queue);
    cuda_queue_table.close(queue);
    return status;
}

static milu_status sum_job(struct context *context) {
    struct sum_job job = {.formula = SUM_LEIBNIZ, .units = 1, .terms = 1, .precision = 128};
    return sum_range(context, &(struct accumulator){0}, &job, 0, 1);
}

static void the_queue_reports_each_failure_and_leaks_nothing(void **state) {
    (void)state;
    fail_each_call(queue_job, 4);
}

static void a_refusal_to_pin_is_no_failure(void **state) {
    (void)state;
    for (int refused = 0; refused < 2; refused++) {
        struct context context = install(0, CUDA_NO_MEMORY);
        struct bus bus = {
            .context = &context, .table = &cuda_queue_table, .slot_bytes = 2, .pin_bytes = 4096};
        assert_int_equal(bus.table->open(&bus.queue, &context, 16, bus.slot_bytes), MILU_OK);
        char memory[16];
        mock_cuda.failing = refused ? mock_cuda.calls + 1 : 0;
        bus_pin(&bus, memory, sizeof memory);
        assert_int_equal(bus.pinned_count, !refused);
        memcpy(bus.queue->memory, "staging ring", 13);
        assert_int_equal(
            bus_transfer(&bus, (struct transfer){BUS_TO_HOST, bus.queue->memory, memory, 13}),
            MILU_OK);
        assert_int_equal(bus_wait(&bus), MILU_OK);
        assert_string_equal(memory, "staging ring");
        bus_close(&bus);
        bus.table->close(bus.queue);
        assert_int_equal(mock_cuda.held, 0);
    }
}

static void a_sum_reports_each_failure_and_leaks_nothing(void **state) {
    (void)state;
    fail_each_call(sum_job, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_missing_card_is_explained),
        cmocka_unit_test(the_hosts_context_is_restored),
        cmocka_unit_test(the_queue_reports_each_failure_and_leaks_nothing),
        cmocka_unit_test(a_refusal_to_pin_is_no_failure),
        cmocka_unit_test(a_sum_reports_each_failure_and_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
