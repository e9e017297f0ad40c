/* A fault in verify's own computation is never blamed on the file. */
#include <stdlib.h>

#include "digitfile/verify.h"
#include "support/folder.h"
#include "support/layouts.h"
#include "support/oracle.h"

enum { DIGITS = 6000 };

static void faults_are_redone(void **state) {
    (void)state;
    char *digits = oracle_digits(&constant_pi, DIGITS, 10);
    for (uint64_t round = 1; round <= 8; round++) {
        uint64_t seed = round;
        struct tuning tuning = tuning_lowered(&seed);
        struct digits_request limits = {.constant = &constant_pi,
                                        .fault = round % 2 ? FAULT_WRITE : FAULT_CONVERT,
                                        .limits.tuning = &tuning};
        uint64_t wrong = round > 4 ? DIGITS - round : 0;
        layouts_write("pi.txt", &seed, digits, 10,
                      (struct edit){EDIT_CHANGE, wrong,
                                    .byte = wrong && digits[wrong - 1] == '0' ? '1' : '0'});
        struct context context;
        struct reader reader;
        struct mismatch mismatch;
        struct digits_result result;
        assert_int_equal(layouts_open(&context, &reader, "pi.txt"), MILU_OK);
        assert_int_equal(verify_all(&mismatch, &result, &reader, DIGITS, &limits), MILU_OK);
        assert_true(result.faults > 0);
        assert_int_equal(mismatch.position, wrong);
        reader_close(&reader);
    }
    free(digits);
}

int main(void) {
    const struct CMUnitTest tests[] = {test_in_folder(faults_are_redone)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
