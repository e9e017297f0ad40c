/* The library's refusals name the limit that binds. */
#include <sys/mman.h>
#include <sys/resource.h>

#include "api_support.h"
#include "base/os/kernel_file.h"

enum { LIMBS = 4000000, SPARE_BYTES = 24 << 20 };

static void assert_names(int resource, const char *used, const char *text) {
    size_t bytes = sizeof(uint64_t) * LIMBS * 3;
    uint64_t *limbs = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert_ptr_not_equal(limbs, MAP_FAILED);
    /* The option is set, but is not what binds. */
    milu_context *multiplier = CONTEXT_WITH("threads", "1", "memory", "1TB");
    milu_context *writer = CONTEXT_WITH("threads", "1", "memory", "1TB");
    struct rlimit before;
    getrlimit(resource, &before);
    uint64_t limit = kernel_file_number("/proc/self", "status", used, 0) + SPARE_BYTES;
    assert_int_equal(setrlimit(resource, &(struct rlimit){limit, before.rlim_max}), 0);
    milu_status written = milu_digits_to_file(writer, "/dev/null", 1000000000);
    milu_status multiplied = milu_mul(multiplier, limbs + LIMBS, limbs, LIMBS, limbs, LIMBS);
    setrlimit(resource, &before);
    assert_fails(writer, written, MILU_NO_MEMORY, text);
    assert_fails(multiplier, multiplied, MILU_NO_MEMORY, text);
    milu_destroy(writer);
    milu_destroy(multiplier);
    munmap(limbs, bytes);
}

static void refusals_name_the_ulimit(void **state) {
    (void)state;
    skip_if_sanitized("they end the process when they cannot map memory");
    assert_names(RLIMIT_AS, "VmSize", "'ulimit -v'");
    assert_names(RLIMIT_DATA, "VmData", "'ulimit -d'");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(refusals_name_the_ulimit)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
