#include "apps/cli/witness.h"

#include <stdio.h>
#include <string.h>

#include "base/tasks.h"
#include "digitfile/source.h"

enum { HASH_TEXT_BYTES = 2 * SHA256_BYTES + 1 };

/* The hash, in hex, of the bytes so far and then the ending. */
static milu_status hash_text(struct context *context, char *hash, const struct sha256 *state,
                             const char *ending) {
    unsigned char bytes[SHA256_BYTES];
    if (!sha256_digest(bytes, state, ending))
        return context_fail(context, MILU_NO_MEMORY, "no memory for a SHA-256");
    for (size_t i = 0; i < sizeof bytes; i++)
        snprintf(hash + 2 * i, 3, "%02x", bytes[i]);
    return MILU_OK;
}

static void start(struct witness *witness) {
    const struct integer_text *integer = &witness->sink->integer;
    sha256_clear(&witness->text);
    sha256_init(&witness->text);
    sha256_add(&witness->text, integer->text, integer->length);
    memset(witness->counts, 0, sizeof witness->counts);
}

/* Neighbouring digits go to different tables, or each count would wait for the one before. */
static void count_digits(uint64_t *counts, const unsigned char *digits, uint64_t count) {
    enum { TABLES = 4 };
    uint64_t of_byte[TABLES][256] = {{0}}, at = 0;
    for (; at + TABLES <= count; at += TABLES)
        for (unsigned table = 0; table < TABLES; table++)
            of_byte[table][digits[at + table]]++;
    for (; at < count; at++)
        of_byte[0][digits[at]]++;
    for (unsigned table = 0; table < TABLES; table++)
        for (unsigned digit = 0; digit < 16; digit++)
            counts[digit] += of_byte[table][(unsigned char)"0123456789abcdef"[digit]];
}

struct piece {
    struct witness *witness;
    const char *digits;
    uint64_t count;
};

static void hash_or_count(const void *work, uint64_t task, void *scratch) {
    (void)scratch;
    const struct piece *piece = work;
    if (task == 0)
        sha256_add(&piece->witness->text, piece->digits, piece->count);
    else
        count_digits(piece->witness->counts, (const unsigned char *)piece->digits, piece->count);
}

static milu_status put(void *self, const char *digits, uint64_t count, uint64_t hash) {
    struct witness *witness = self;
    const struct digit_sink *inner = sink_calls(witness->sink);
    const struct context *context = witness->sink->context;
    tasks_run_all(context, context->threads, 2, hash_or_count,
                  &(struct piece){witness, digits, count});
    return inner ? inner->put(inner->self, digits, count, hash) : MILU_OK;
}

static milu_status start_again(void *self) {
    struct witness *witness = self;
    const struct digit_sink *inner = sink_calls(witness->sink);
    start(witness);
    return inner ? inner->rewind(inner->self) : MILU_OK;
}

static milu_status finish(void *self, const struct digits_result *result) {
    const struct witness *witness = self;
    const struct digit_sink *inner = sink_calls(witness->sink);
    return inner ? inner->finish(inner->self, result) : MILU_OK;
}

void witness_init(struct witness *witness, const struct sink *sink,
                  const struct digits_request *request) {
    const struct digit_sink *inner = sink_calls(sink);
    *witness = (struct witness){.sink = sink,
                                .request = request,
                                .calls = {.put = put,
                                          .rewind = !inner || inner->rewind ? start_again : NULL,
                                          .finish = finish,
                                          .self = witness}};
    start(witness);
}

void witness_clear(struct witness *witness) {
    sha256_clear(&witness->text);
}

static milu_status hash_source(struct source *source, char *hash, struct sha256 *state) {
    while (!source->ended) {
        TRY(source_need(source, SOURCE_BYTES));
        sha256_add(state, source->at, source_available(source));
        source->at = source->end;
        context_report(source->context, "record",
                       (double)source->end_offset / (double)source->size);
        TRY(context_poll(source->context));
    }
    return hash_text(source->context, hash, state, "");
}

static milu_status hash_file(struct context *context, char *hash, const char *path) {
    struct source source;
    struct sha256 state;
    sha256_init(&state);
    milu_status status = source_open(context, &source, path);
    if (status == MILU_OK)
        status = hash_source(&source, hash, &state);
    source_close(&source);
    sha256_clear(&state);
    return status;
}

/* Reads the file for its hash unless that is `known`. */
static milu_status record_file(struct record *record, struct context *context, const char *path,
                               const char *known) {
    char hash[HASH_TEXT_BYTES];
    if (!known)
        TRY(hash_file(context, hash, path));
    struct record file = record_new();
    record_set_text(&file, "name", path);
    record_set_text(&file, "sha256", known ? known : hash);
    record_append_entry(record, "files", file);
    return MILU_OK;
}

static milu_status record_files(struct record *record, const struct witness *witness,
                                const char *text_hash) {
    const struct sink *sink = witness->sink;
    const struct sink_target *target = &sink->target;
    record_set(record, "files", json_array());
    if (!target->path || (sink->has_output && sink->output.in_place))
        return MILU_OK;
    for (uint64_t i = 0; i < sink_file_count(target, witness->request); i++)
        TRY(record_file(record, sink->context, sink_file_path(target, witness->request, i).text,
                        target->format == SINK_TEXT ? text_hash : NULL));
    return MILU_OK;
}

milu_status witness_record(struct record *record, const struct witness *witness) {
    const struct sink_target *target = &witness->sink->target;
    char hash[HASH_TEXT_BYTES];
    record_set(record, "digit_counts",
               record_counts_array(witness->counts, witness->request->base));
    TRY(hash_text(witness->sink->context, hash, &witness->text, ""));
    record_set_text(record, "text_sha256", hash);
    TRY(record_files(record, witness, hash));

    struct record first = record_entry(record, "files", 0);
    const char *whole = record_length(record, "files") == 1 ? record_text(&first, "sha256") : NULL;
    if (!whole && target->format == SINK_TEXT) {
        TRY(hash_text(witness->sink->context, hash, &witness->text,
                      target->final_newline ? "\n" : ""));
        whole = hash;
    }
    record_set_text(record, "sha256", whole);
    return MILU_OK;
}
