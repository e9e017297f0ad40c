/* Copies the digits of a reader to a sink, in constant memory.
 *
 * A sink needs the number of digits before it writes one, so text is read twice: a survey counts
 * and hashes it, and finds any damage. The headers of a .ycd set give the count, so a set is
 * surveyed only for a pipe, from which nothing can be taken back. A file that was written is read
 * again under its partial name, and appears only if it has the hash of the input. */
#ifndef MILU_API_CONVERT_H
#define MILU_API_CONVERT_H

#include "api/sink.h"
#include "digitfile/digest.h"

struct conversion {
    struct reader *reader; /* which must be able to go back */
    struct sink_target target;
    struct digits_request request; /* the constant, the digits and the base, as sinks take them */
    struct digest digest;          /* of the input; the hash is known once that has been read */
    bool surveyed, read_back;
};

/* Fills in the conversion, and writes nothing. MILU_INVALID for an input that the reader warns of,
 * or whose first digits are not the constant's: the copy would hide what is wrong with it. */
milu_status convert_plan(struct conversion *conversion, struct reader *reader,
                         const struct constant *constant, const struct sink_target *target);

/* Writes the target. MILU_WRONG if that does not have the hash of the input. */
milu_status convert_run(struct conversion *conversion);

#endif
