/* Where the digits of a request go: to memory or a function as text, or to a file or standard
 * output in any format. The library's functions and the digits command all use these. */
#ifndef MILU_API_SINK_H
#define MILU_API_SINK_H

#include "digitfile/grouped.h"
#include "digitfile/integer_part.h"
#include "digitfile/ycd_writer.h"
#include "run/digits.h"

enum sink_format { SINK_TEXT, SINK_GROUPED, SINK_YCD }; /* as --format lists them */

/* At most one of `path`, `buffer` and `write` is set. With none, the digits are dropped. */
struct sink_target {
    const char *path; /* a file, "-" for standard output, or the stem of a .ycd set's names */
    enum sink_format format;
    uint64_t block_size; /* digits in each .ycd file; 0 for all in one */
    bool names_block;    /* `path` is that one file itself, and not a stem */
    bool final_newline;  /* after SINK_TEXT */

    char *buffer; /* gets the first `buffer_bytes` of the text, with no NUL */
    uint64_t buffer_bytes;

    milu_status (*write)(void *self, const char *text, uint64_t length);
    void *self;
};

struct sink {
    struct context *context;
    struct sink_target target;
    struct digit_sink calls;
    struct integer_text integer;
    uint64_t length;       /* of the text so far, for SINK_TEXT */
    double commit_seconds; /* spent making the files durable */

    bool has_output;
    struct output output;
    struct grouped_writer grouped;
    struct ycd_writer ycd;
};

/* The size of the text without a final newline, or the disk space of the .ycd set. */
uint64_t sink_bytes(const struct sink_target *target, const struct digits_request *request);

/* The set of files that SINK_YCD writes. The other calls need it to pass ycd_shape_check. */
struct ycd_shape sink_ycd_shape(const struct sink_target *target,
                                const struct digits_request *request);

/* The files that a target with a path makes: one, or the blocks of a set. */
uint64_t sink_file_count(const struct sink_target *target, const struct digits_request *request);
struct path sink_file_path(const struct sink_target *target, const struct digits_request *request,
                           uint64_t index);

/* Whether the target's path could be written, as far as can be told without touching anything. */
milu_status sink_probe(struct context *context, const struct sink_target *target,
                       const struct digits_request *request);

/* Opens the target and checks its free space, but writes nothing. The sink must not move, and needs
 * sink_clear only if this succeeds. */
milu_status sink_init(struct context *context, struct sink *sink, const struct sink_target *target,
                      const struct digits_request *request);

/* What digits_compute takes. NULL if the digits are dropped. */
const struct digit_sink *sink_calls(const struct sink *sink);

/* As output_release_cache, for the file that a sink with a path is writing. */
milu_status sink_release_cache(struct sink *sink);

/* Removes the files unless the computation has finished them. */
void sink_clear(struct sink *sink);

#endif
