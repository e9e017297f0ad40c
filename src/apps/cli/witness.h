/* Watches digits on their way to a sink, for --record: it counts them, and takes the SHA-256 of
 * the output. */
#ifndef MILU_APPS_CLI_WITNESS_H
#define MILU_APPS_CLI_WITNESS_H

#include "api/sink.h"
#include "apps/cli/record.h"
#include "base/os/sha256.h"

struct witness {
    const struct sink *sink;
    const struct digits_request *request;
    struct digit_sink calls; /* to compute into, in place of the sink's own */
    struct sha256 text;      /* of the digits as plain text */
    uint64_t counts[16];
};

/* For a sink that was opened for that request. The witness must not move, and needs
 * witness_clear. */
void witness_init(struct witness *witness, const struct sink *sink,
                  const struct digits_request *request);
void witness_clear(struct witness *witness);

/* Once the sink has finished, sets `digit_counts`, `text_sha256`, `sha256` and `files`. A file that
 * is not plain text is read back for that. */
milu_status witness_record(struct record *record, const struct witness *witness);

#endif
