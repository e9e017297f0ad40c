#include <string.h>

#include "base/os/clock.h"
#include "base/os/machine.h"
#include "base/os/mapping.h"
#include "base/os/sha256.h"
#include "support/testing.h"

static void the_resident_size_follows_touched_pages(void **state) {
    (void)state;
    const size_t bytes = 32 << 20;
    uint64_t before = machine_resident_bytes();
    char *pages = host_try_map(bytes);
    assert_non_null(pages);
    assert_int_equal((uintptr_t)pages % host_page_bytes(), 0);
    memset(pages, 1, bytes);
    assert_in_range(machine_resident_bytes() - before, bytes / 2, bytes * 2);
    host_unmap(pages, bytes);
    assert_true(machine_peak_resident_bytes() >= before + bytes / 2);
    assert_true(memory_limit_physical(0).bytes >= before);
}

static void a_thread_can_be_bound_to_each_cpu(void **state) {
    (void)state;
    struct cpu_mask given = machine_affinity();
    assert_in_range(cpu_mask_count(&given), 1, machine_cpus_online());
    for (int cpu = 0; cpu < MACHINE_CPUS_MAX; cpu++) {
        if (!cpu_mask_has(&given, cpu))
            continue;
        struct cpu_mask one = {0};
        cpu_mask_add(&one, cpu);
        assert_int_equal(machine_bind(&one), 0);
        struct cpu_mask found = machine_affinity();
        assert_memory_equal(&found, &one, sizeof one);
    }
    assert_int_not_equal(machine_bind(&(struct cpu_mask){0}), 0);
    assert_int_equal(machine_bind(&given), 0);
}

static void a_sleep_lasts_as_long_as_asked(void **state) {
    (void)state;
    double before = clock_seconds();
    clock_sleep(0.02);
    assert_true(clock_seconds() - before > 0.019);
}

static void assert_digest_starts(const struct sha256 *hash, const char *ending, const char *start) {
    unsigned char digest[SHA256_BYTES];
    assert_true(sha256_digest(digest, hash, ending));
    assert_memory_equal(digest, start, strlen(start));
}

/* The hashes of "abc" and of nothing are FIPS 180's. */
static void a_digest_leaves_the_hash_open(void **state) {
    (void)state;
    struct sha256 hash;
    sha256_init(&hash);
    assert_digest_starts(&hash, "", "\xe3\xb0\xc4\x42\x98\xfc\x1c\x14");
    sha256_add(&hash, "a", 1);
    assert_digest_starts(&hash, "bc", "\xba\x78\x16\xbf\x8f\x01\xcf\xea");
    sha256_add(&hash, "bc", 2);
    assert_digest_starts(&hash, "", "\xba\x78\x16\xbf\x8f\x01\xcf\xea");
    sha256_clear(&hash);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_resident_size_follows_touched_pages),
        cmocka_unit_test(a_thread_can_be_bound_to_each_cpu),
        cmocka_unit_test(a_sleep_lasts_as_long_as_asked),
        cmocka_unit_test(a_digest_leaves_the_hash_open),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
