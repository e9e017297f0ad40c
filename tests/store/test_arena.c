#include <string.h>

#include "store/arena.h"
#include "support/testing.h"

enum { SLOTS = 12, CAPACITY = 64 * ARENA_ALIGNMENT };

static unsigned char memory[CAPACITY];

static milu_status move(void *moves, uint64_t to, uint64_t from, uint64_t bytes) {
    assert_true(to < from);
    memmove(memory + to, memory + from, bytes);
    ++*(int *)moves;
    return MILU_OK;
}

/* Each allocation is filled with its slot's number, which an overlap or a lost move would spoil. */
static void a_request_succeeds_exactly_if_the_bytes_are_free(void **state) {
    (void)state;
    struct context context;
    context_init(&context);
    struct arena arena = {0};
    int moves = 0, refusals = 0;
    struct arena_memory whole = {&context, CAPACITY, false, move, &moves};
    uint64_t offsets[SLOTS], sizes[SLOTS] = {0}, held = 0, seed = 1;
    for (int round = 0; round < 5000; round++) {
        uint64_t slot = random_between(&seed, 0, SLOTS - 1);
        for (uint64_t i = 0; i < sizes[slot]; i++)
            assert_int_equal(memory[offsets[slot] + i], slot);
        if (sizes[slot])
            arena_remove(&arena, &offsets[slot]);
        held -= sizes[slot];
        sizes[slot] = 0;

        uint64_t bytes = ARENA_ALIGNMENT * random_between(&seed, 1, 12);
        bool fits = held + bytes <= CAPACITY;
        assert_int_equal(arena_find_gap(&arena, &offsets[slot], bytes, whole),
                         fits ? MILU_OK : MILU_NO_MEMORY);
        refusals += !fits;
        if (!fits)
            continue;
        assert_true(offsets[slot] + bytes <= CAPACITY);
        arena_add(&arena, &offsets[slot], bytes);
        memset(memory + offsets[slot], (int)slot, bytes);
        held += sizes[slot] = bytes;
        assert_int_equal(arena.held, held);
    }
    assert_true(moves > 0 && refusals > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_request_succeeds_exactly_if_the_bytes_are_free)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
