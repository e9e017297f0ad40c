#include "apps/cli/verify_hash.h"

#include <inttypes.h>
#include <stdio.h>

#include "apps/cli/computation.h"
#include "apps/cli/digit_input.h"
#include "base/hash61.h"
#include "digitfile/digest.h"
#include "digitfile/digit.h"

static milu_status check_options(const struct session *session) {
    static const int computing[] = {OPTION_QUICK, OPTION_FORMULA, OPTION_GPU_MEMORY, OPTION_SCRATCH,
                                    OPTION_PLAN};
    const struct option_values *options = &session->arguments.options;
    enum device_kind device = session->context->device.kind;
    int unused = device == DEVICE_AUTO || device == DEVICE_CPU ? OPTION_END : OPTION_DEVICE;
    for (size_t i = 0; i < sizeof computing / sizeof *computing; i++)
        unused = options->given[computing[i]] ? computing[i] : unused;
    if (unused != OPTION_END)
        return context_fail(session->context, MILU_INVALID,
                            "--hash61 only reads the file, and has no use for %s; drop one",
                            option_row(unused)->name);
    if (options->hash61 >= HASH61_PRIME)
        return context_fail(session->context, MILU_INVALID,
                            "--hash61: %" PRIu64 " is too large, since every hash61 is below "
                            "2^61-1 = %" PRIu64 "; copy the number again",
                            options->hash61, HASH61_PRIME);
    return MILU_OK;
}

static milu_status compare(struct session *session, struct reader *reader, void *self) {
    (void)self;
    struct record *record = &session->record;
    uint64_t expected = session->arguments.options.hash61;
    record_set_wide(record, "expected_hash61", expected);
    struct digest digest;
    TRY(digest_read(&digest, reader));
    TRY(reader_check_integer_part(reader));
    record_set_real(record, "seconds.total", 0); /* which session_run then fills in */
    record_set_count(record, "digits", digest.digits);
    record_set_wide(record, "hash61", digest.hash);
    record_set_flag(record, "ok", digest.hash == expected);
    if (digest.hash == expected)
        return MILU_OK;
    session->print_on_failure = true;
    return context_fail(session->context, MILU_WRONG,
                        "the %s %s digit%s hash61 %" PRIu64 ", and not %" PRIu64
                        "; check that the hash is for this length and base, or drop --hash61 to "
                        "find a wrong digit",
                        count_grouped(digest.digits).text, digit_base_name(reader->base),
                        digest.digits == 1 ? " has" : "s have", digest.hash, expected);
}

milu_status verify_hash_run(struct session *session) {
    TRY(check_options(session));
    return input_run(session, 0, INPUT_ONCE, compare, NULL);
}

void verify_hash_print(const struct session *session) {
    const struct record *record = &session->record;
    uint64_t digits = record_count(record, "digits");
    bool ok = record_flag(record, "ok");
    printf("%s: %s %s digit%s%s %s hash61 %s", ok ? "ok" : "mismatch", count_grouped(digits).text,
           digit_base_name((unsigned)record_count(record, "base")), count_plural(digits),
           computation_constant_text(session).text, digits == 1 ? "has" : "have",
           record_text(record, "hash61"));
    if (ok)
        puts("\nSo no accident has changed them since that hash was taken. Nothing was computed:\n"
             "they are only as right as its source, and a forgery can have the same hash.");
    else
        printf(", and not %s\n", record_text(record, "expected_hash61"));
}
