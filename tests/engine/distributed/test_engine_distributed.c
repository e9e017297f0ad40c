/* The distributed engine on threads, over each kind of local engine. */
#include <stdlib.h>

#include "engine/team.h"
#include "support/engine_cases.h"
#include "support/team_engine.h"
#include "support/testing.h"

static milu_status on_cpus(struct engine **engine, const struct engine_setup *setup) {
    return team_engine_open(engine, setup, backend_of(DEVICE_CPU), 0);
}

static milu_status on_cpus_that_spill(struct engine **engine, const struct engine_setup *setup) {
    return team_engine_open(engine, setup, backend_of(DEVICE_CPU), 3 << 20);
}

static milu_status on_cards(struct engine **engine, const struct engine_setup *setup) {
    return team_engine_open(engine, setup, host_card_backend(), 0);
}

static milu_status on_cards_that_spill(struct engine **engine, const struct engine_setup *setup) {
    return team_engine_open(engine, setup, host_card_backend(), 3 << 20);
}

static void every_limb_has_one_owner(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (int round = 0; round < 10000; round++) {
        struct partition partition = {{3, (unsigned)random_size(&seed, 1, 1 << 20)}, 0};
        partition.limbs = random_size(&seed, partition.ranks.size, UINT64_C(1) << 48);
        unsigned rank = 3 + (unsigned)(random_word(&seed) % partition.ranks.size);
        assert_int_equal(partition_owner(partition, partition_start(partition, rank)), rank);
        assert_int_equal(partition_owner(partition, partition_start(partition, rank + 1) - 1),
                         rank);
        assert_int_equal(partition_start(partition, 0), 0);
        assert_int_equal(partition_start(partition, 4 + partition.ranks.size), partition.limbs);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_limb_has_one_owner)};
    int rounds = getenv("MILU_TEST_FULL") ? 60 : SANITIZED ? 3 : scaled(1, 12);
    int failures = cmocka_run_group_tests(tests, NULL, NULL) +
                   engine_cases_run(&(struct engine_subject){"cpus", on_cpus, scaled(1500, 100000),
                                                             rounds, false});
    if (tests_are_small())
        return failures;
    return failures +
           engine_cases_run(&(struct engine_subject){"cpus that spill", on_cpus_that_spill, 200000,
                                                     rounds / 3, true}) +
           engine_cases_run(&(struct engine_subject){"cards", on_cards, 20000, rounds / 3, false}) +
           engine_cases_run(&(struct engine_subject){"cards that spill", on_cards_that_spill, 60000,
                                                     rounds / 3, true});
}
