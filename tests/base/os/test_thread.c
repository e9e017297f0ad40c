#include <fenv.h>
#include <float.h>

#include "base/os/stack.h"
#include "base/os/thread.h"
#include "base/simd/float_state.h"
#include "support/testing.h"

struct floats {
    bool rounds_up, is_long;
};

/* By what the arithmetic does, since on x86-64 two units each have a setting. */
static struct floats probe_floats(void) {
    volatile double one = 1, tiny = 0x1p-80;
    volatile long double long_one = 1;
    return (struct floats){one + tiny > one, long_one + LDBL_EPSILON - long_one == LDBL_EPSILON};
}

static void *probe(void *floats) {
    *(struct floats *)floats = probe_floats();
    return NULL;
}

static void run_on_thread(thread_function *function, void *self) {
    struct thread thread;
    assert_int_equal(thread_try_start(&thread, THREAD_STACK_SMALL, function, self), 0);
    thread_join(&thread);
}

static void a_thread_inherits_its_floats(void **state) {
    (void)state;
    struct floats changed, reset;
    struct float_state usual;
    float_state_enter_default(&(struct float_state){0});
    float_state_enter_default(&usual);
    fesetround(FE_UPWARD);
    run_on_thread(probe, &changed);
    float_state_restore(&usual);
    run_on_thread(probe, &reset);
    assert_true(changed.rounds_up && changed.is_long);
    assert_true(!reset.rounds_up && reset.is_long);
}

struct visit {
    struct spare_stack stack;
    bool was_large[3]; /* before, inside, and in a call back */
    struct floats floats;
    int runs;
};

static void call_back(void *self) {
    ((struct visit *)self)->was_large[2] = stack_is_large_enough();
}

static void work(void *self) {
    struct visit *visit = self;
    volatile char deep[2 * THREAD_STACK_SMALL];
    for (size_t i = sizeof deep; i > 0; i -= 1024)
        deep[i - 1] = 1;
    stack_run_outside(&visit->stack, call_back, visit);
    visit->was_large[1] = deep[sizeof deep - 1];
    visit->floats = probe_floats();
    visit->runs++;
}

static __attribute__((noinline)) void visit_twice(struct visit *visit) {
    visit->was_large[0] = stack_is_large_enough();
    for (int i = 0; i < 2; i++)
        stack_run(&visit->stack, work, visit);
}

static void *use_up_half(void *self) {
    volatile char used[THREAD_STACK_SMALL / 2];
    used[0] = 0;
    visit_twice(self);
    return used[0] ? self : NULL;
}

static void deep_work_moves_to_the_spare_stack(void **state) {
    (void)state;
    skip_if_sanitized("they have stacks of their own");
    struct visit visit = {0};
    run_on_thread(use_up_half, &visit);
    run_on_thread(use_up_half, &visit);
    stack_clear(&visit.stack);
    assert_int_equal(visit.runs, 4);
    assert_true(!visit.was_large[0] && visit.was_large[1] && !visit.was_large[2]);
    assert_true(visit.floats.is_long);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_thread_inherits_its_floats),
        cmocka_unit_test(deep_work_moves_to_the_spare_stack),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
