#include "apps/cli/witness.h"

#include <string.h>

#include "digitfile/source.h"

static void start(struct witness *witness) {
    const struct integer_text *integer = &witness->sink->integer;
    SHA256Init(&witness->text);
    SHA256Update(&witness->text, (const uint8_t *)integer->text, integer->length);
    memset(witness->counts, 0, sizeof witness->counts);
}

static milu_status put(void *self, const char *digits, uint64_t count, uint64_t hash) {
    struct witness *witness = self;
    const struct digit_sink *inner = sink_calls(witness->sink);
    const uint8_t *bytes = (const uint8_t *)digits;
    uint64_t of_byte[256] = {0};
    for (uint64_t i = 0; i < count; i++)
        of_byte[bytes[i]]++;
    for (unsigned digit = 0; digit < 16; digit++)
        witness->counts[digit] += of_byte[(uint8_t) "0123456789abcdef"[digit]];
    SHA256Update(&witness->text, bytes, count);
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

static milu_status hash_source(struct source *source, char *hash) {
    SHA2_CTX state;
    SHA256Init(&state);
    while (!source->ended) {
        TRY(source_need(source, SOURCE_BYTES));
        SHA256Update(&state, (const uint8_t *)source->at, source_available(source));
        source->at = source->end;
        context_report(source->context, "record",
                       (double)source->end_offset / (double)source->size);
        TRY(context_poll(source->context));
    }
    SHA256End(&state, hash);
    return MILU_OK;
}

static milu_status hash_file(struct context *context, char *hash, const char *path) {
    struct source source;
    milu_status status = source_open(context, &source, path);
    if (status == MILU_OK)
        status = hash_source(&source, hash);
    source_close(&source);
    return status;
}

/* Reads the file for its hash unless that is `known`. */
static milu_status record_file(struct record *record, struct context *context, const char *path,
                               const char *known) {
    char hash[SHA256_DIGEST_STRING_LENGTH];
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

/* Of the text so far, and then the ending. */
static char *hash_text(char *hash, SHA2_CTX text, const char *ending) {
    SHA256Update(&text, (const uint8_t *)ending, strlen(ending));
    return SHA256End(&text, hash);
}

milu_status witness_record(struct record *record, const struct witness *witness) {
    const struct sink_target *target = &witness->sink->target;
    char hash[SHA256_DIGEST_STRING_LENGTH];
    record_set(record, "digit_counts",
               record_counts_array(witness->counts, witness->request->base));
    record_set_text(record, "text_sha256", hash_text(hash, witness->text, ""));
    TRY(record_files(record, witness, hash));

    struct record first = record_entry(record, "files", 0);
    const char *whole = record_length(record, "files") == 1 ? record_text(&first, "sha256") : NULL;
    if (!whole && target->format == SINK_TEXT)
        whole = hash_text(hash, witness->text, target->final_newline ? "\n" : "");
    record_set_text(record, "sha256", whole);
    return MILU_OK;
}
