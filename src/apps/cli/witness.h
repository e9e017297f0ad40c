/* Watches digits on their way to a sink, for --record: it counts them, and takes the SHA-256 of
 * the output. */
#ifndef MILU_APPS_CLI_WITNESS_H
#define MILU_APPS_CLI_WITNESS_H

/* The functions of OpenSSL 1.1 link a few small objects, where those of 3 bring in all of it. */
#define OPENSSL_API_COMPAT 0x10100000L
#include <openssl/sha.h>

#include "api/sink.h"
#include "apps/cli/record.h"

struct witness {
    const struct sink *sink;
    const struct digits_request *request;
    struct digit_sink calls; /* to compute into, in place of the sink's own */
    SHA256_CTX text;         /* of the digits as plain text */
    uint64_t counts[16];
};

/* For a sink that was opened for that request. The witness must not move. */
void witness_init(struct witness *witness, const struct sink *sink,
                  const struct digits_request *request);

/* Once the sink has finished, sets `digit_counts`, `text_sha256`, `sha256` and `files`. A file that
 * is not plain text is read back for that. */
milu_status witness_record(struct record *record, const struct witness *witness);

#endif
