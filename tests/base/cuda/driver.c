/* base/cuda/driver.c, on the libraries that are built from fake_driver.c. Once one of them is
 * loaded by its path, it also answers to the name of the real driver. */
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/os/library.h"
#include "base/os/thread.h"
#include "engine/gpu/cuda/cuda.h"
#include "engine/gpu/kernel/kernel.h"
#include "fake_driver.h"
#include "support/testing.h"

static struct fake_driver *fake;
static struct cuda_api api; /* the driver's table, as in a release whatever this build is */

static struct context context_on(int card) {
    struct context context;
    context_init(&context);
    context.device = (struct device_choice){.kind = DEVICE_GPU, .workers = 1, .index = {card}};
    return context;
}

static bool says(const struct context *context, milu_status status, const char *reason) {
    if (status == MILU_DEVICE && strstr(context->message, reason))
        return true;
    print_error("\"%s\" does not say \"%s\"\n", context->message, reason);
    return false;
}

static bool count_says(const char *reason) {
    struct context context = context_on(0);
    return says(&context, card_count(&context, &(int){0}), reason);
}

static struct fake_driver *load_fake(const char *name) {
    struct path path;
    if (!path_of_sibling_file(&path, name))
        return NULL;
    return library_function(library_open(path.text), "fake_driver");
}

/* A process loads the driver once, so each other driver takes a process. */
static bool holds_in_child(bool (*check)(void)) {
    pid_t child = fork();
    if (child == 0)
        _exit(!check());
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    return status == 0;
}

static bool absence_is_explained(void) {
    struct context context = context_on(0);
    return count_says("no NVIDIA driver is installed") &&
           says(&context, card_open(&context, &(struct card){0}, 0), "no NVIDIA driver") &&
           card_select(&context, 0) == MILU_DEVICE && card_give_back() == CARD_NONE;
}

static bool has_real_driver(void) {
    return library_open("libcuda.so.1");
}

static void no_driver(void **state) {
    (void)state;
    if (holds_in_child(has_real_driver))
        skip_for("other", "an NVIDIA driver is installed");
    assert_true(holds_in_child(absence_is_explained));
}

static bool missing_function_is_explained(void) {
    fake = load_fake(INCOMPLETE_DRIVER);
    if (!fake)
        return false;
    bool recent = count_says("lacks functions");
    fake->version = 11080;
    api.toolkit_version = 11070;
    return recent && count_says("is for CUDA 11.8 and this build needs 12");
}

static void a_driver_that_lacks_a_function(void **state) {
    (void)state;
    assert_true(holds_in_child(missing_function_is_explained));
}

static int load_complete_driver(void **state) {
    (void)state;
    fake = load_fake(COMPLETE_DRIVER);
    return fake ? 0 : -1;
}

static void a_driver_that_cannot_start(void **state) {
    (void)state;
    static const struct {
        int version;
        cuda_error error;
        const char *reason;
    } cases[] = {
        {11080, CUDA_OK, "is for CUDA 11.8 and this build needs 12"},
        {12000, CUDA_STUB_DRIVER, "no NVIDIA driver is installed"},
        {12000, CUDA_NO_CARD, "finds no card"},
        {12000, FAKE_MISMATCH, "while counting the cards: a fake mismatch"},
        {12000, 12345, "while counting the cards: unknown error"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        fake->version = cases[i].version;
        fake->init_error = cases[i].error;
        assert_true(count_says(cases[i].reason));
    }
    fake->init_error = CUDA_OK;
}

static void cards_are_described_without_being_started(void **state) {
    (void)state;
    struct context context = context_on(0);
    struct card card;
    struct card_uuid uuid;
    assert_int_equal(card_describe(&context, &card, 0), MILU_OK);
    assert_int_equal(10 * card.major + card.minor, 61);
    assert_int_equal(card.shared_bytes, 48 << 10);
    assert_false(card.integrated);
    assert_int_equal(card_describe(&context, &card, 2), MILU_OK);
    assert_string_equal(card.name, "fake 2");
    assert_int_equal(card.shared_bytes, 99 << 10);
    assert_int_equal(card.memory_bytes, UINT64_C(11) << 30);
    assert_int_equal(card.multiprocessors, 28);
    assert_int_equal(card.double_ratio, 32);
    assert_true(card.integrated);
    assert_int_equal(card_identify(&context, &uuid, 2), MILU_OK);
    assert_int_equal(uuid.bytes[15], 2);
    assert_int_equal(card_describe(&context, &card, FAKE_CARDS), MILU_DEVICE);
    for (int i = 0; i < FAKE_CARDS; i++)
        assert_false(fake->cards[i].active);
}

static void a_kernel_that_cannot_be_loaded(void **state) {
    (void)state;
    struct context context = context_on(0);
    struct cuda_image image = {.start = "an image"};
    cuda_kernel kernel;
    assert_int_equal(card_select(&context, 0), MILU_OK);
    fake->load_error = CUDA_NO_KERNEL_IMAGE;
    assert_true(says(&context, cuda_load(&context, &kernel, &image, "add"), "only for sm_61"));
    fake->load_error = CUDA_UNSUPPORTED_PTX;
    assert_true(says(&context, cuda_load(&context, &kernel, &image, "add"), "one for CUDA 12.9"));
    fake->load_error = CUDA_OK;
    assert_true(says(&context, cuda_load(&context, &kernel, &image, "absent"), "kernel absent"));
    assert_int_equal(fake->images, 1);
    card_give_back();
}

/* Opens a queue on the context's card, launches one kernel, and closes it. */
static milu_status launch_once(struct context *context) {
    struct queue *queue;
    TRY(cuda_queue_table.open(&queue, context, 0, 0));
    milu_status status =
        cuda_queue_table.launch(queue, (struct launch){.blocks = 1}, &(union kernel_arguments){0});
    cuda_queue_table.close(queue);
    return status;
}

enum { THREADS = 2 * FAKE_CARDS, ROUNDS = 20 };

static void *launch_often(void *context) {
    for (int i = 0; i < ROUNDS; i++)
        launch_once(context);
    return NULL;
}

static void threads_share_cards_and_one_image(void **state) {
    (void)state;
    struct context contexts[THREADS];
    struct thread threads[THREADS];
    fake->images = 0;
    for (int i = 0; i < THREADS; i++) {
        contexts[i] = context_on(i % FAKE_CARDS);
        assert_int_equal(
            thread_try_start(&threads[i], THREAD_STACK_SMALL, launch_often, &contexts[i]), 0);
    }
    for (int i = 0; i < THREADS; i++)
        thread_join(&threads[i]);
    for (int i = 0; i < FAKE_CARDS; i++) {
        assert_int_equal(fake->cards[i].launches, THREADS / FAKE_CARDS * ROUNDS);
        assert_int_equal(fake->cards[i].references, 1);
    }
    assert_int_equal(fake->images, 1);
    assert_int_equal(fake->held, 0);
}

static void a_card_that_the_host_has_reset_starts_again(void **state) {
    (void)state;
    struct context context = context_on(1);
    assert_int_equal(launch_once(&context), MILU_OK);
    fake->cards[1].active = false;
    fake->cards[1].generation++;
    assert_int_equal(launch_once(&context), MILU_OK);
    fake->cards[2].active = false;
    assert_int_equal(cuda_api->peer_enable(2), CUDA_OK);
    card_give_back();
}

static void a_queue_closes_with_no_card_selected(void **state) {
    (void)state;
    struct context context = context_on(1);
    struct queue *queue;
    char memory[16];
    assert_int_equal(cuda_queue_table.open(&queue, &context, 16, 16), MILU_OK);
    assert_true(cuda_queue_table.pin(queue, memory, sizeof memory));
    card_give_back();
    cuda_queue_table.unpin(queue, memory);
    card_give_back();
    cuda_queue_table.close(queue);
    card_give_back();
    assert_int_equal(fake->held, 0);
}

static void strided_copies_take_any_pitch(void **state) {
    (void)state;
    struct context context = context_on(1);
    struct queue *queue;
    assert_int_equal(cuda_queue_table.open(&queue, &context, 16, 16), MILU_OK);
    for (int refused = 0; refused < 2; refused++) {
        char text[] = "........";
        fake->refuses_pitches = refused;
        struct strided_copy copy = {text,      "ab--cd--ef",  .bytes = 2,
                                    .runs = 3, .to_pitch = 3, .from_pitch = 4};
        assert_int_equal(cuda_queue_table.copy(queue, copy), MILU_OK);
        assert_string_equal(text, "ab.cd.ef");
    }
    cuda_queue_table.close(queue);
}

static bool fork_is_explained(void) {
    return count_says("before this process was forked");
}

static void a_child_leaves_the_driver_alone(void **state) {
    (void)state;
    assert_true(holds_in_child(fork_is_explained));
}

int main(void) {
    api = cuda_driver;
    api.toolkit_version = 12090;
    api.architectures = "sm_61";
    api.capability_min = 61;
    cuda_api = &api;
    const struct CMUnitTest before_loading[] = {
        cmocka_unit_test(no_driver),
        cmocka_unit_test(a_driver_that_lacks_a_function),
    };
    const struct CMUnitTest loaded[] = {
        cmocka_unit_test(a_driver_that_cannot_start),
        cmocka_unit_test(cards_are_described_without_being_started),
        cmocka_unit_test(a_kernel_that_cannot_be_loaded),
        cmocka_unit_test(threads_share_cards_and_one_image),
        cmocka_unit_test(a_card_that_the_host_has_reset_starts_again),
        cmocka_unit_test(a_queue_closes_with_no_card_selected),
        cmocka_unit_test(strided_copies_take_any_pitch),
        cmocka_unit_test(a_child_leaves_the_driver_alone),
    };
    int failures = cmocka_run_group_tests(before_loading, NULL, NULL);
    return failures + cmocka_run_group_tests(loaded, load_complete_driver, NULL);
}
