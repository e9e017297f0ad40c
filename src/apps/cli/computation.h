/* What the commands that call digits_compute have in common. */
#ifndef MILU_APPS_CLI_COMPUTATION_H
#define MILU_APPS_CLI_COMPUTATION_H

#include "apps/cli/session.h"
#include "run/digits.h"

/* The request for these options, with `digits` left 0. It refers to the session, and its notices
 * go to stderr. */
struct digits_request computation_request(struct session *session);

/* Parses the first operand as a count from 1 to `most`. Warns of one such as "1.000". */
milu_status computation_parse_count(struct session *session, uint64_t *count, const char *what,
                                    uint64_t most);

/* Records the names of the constant and of its formula. */
void computation_record_constant(struct record *record, const struct constant *constant);

struct constant_text {
    char text[64];
};

/* What follows "digits" in a sentence, such as " of e". Empty for pi by its first formula. */
struct constant_text computation_constant_text(const struct session *session);

/* The options that ask for the constant, less the defaults, such as " --constant e". */
struct constant_text computation_constant_flags(const struct constant *constant);

/* Records the bytes that go to and from the scratch folders. */
void computation_record_traffic(struct record *record, struct traffic moved);

/* Records the device, the times, the peak memory and disk, and the faults. */
void computation_record(struct session *session, const struct digits_result *result);

/* Prints what computation_record recorded, as the indented lines of a summary on stderr. */
void computation_summarize(const struct record *record);

#endif
