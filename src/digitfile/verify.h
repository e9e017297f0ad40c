/* Tests a file of digits against digits that are computed afresh. */
#ifndef MILU_DIGITFILE_VERIFY_H
#define MILU_DIGITFILE_VERIFY_H

#include "digitfile/mismatch.h"
#include "run/digits.h"

/* Both take a reader that can go back, and the number of its digits. MILU_OK means that the test
 * was made: the mismatch tells how it came out. */

/* `model` gives everything but the digits and the base. A long file that goes wrong early is not
 * compared to its end; mismatch->compared says how far. */
milu_status verify_all(struct mismatch *mismatch, struct digits_result *result,
                       struct reader *reader, uint64_t digits, const struct digits_request *model);

enum { VERIFY_SPOTS_MAX = 12, VERIFY_SPOT_DIGITS = 32 };

struct verify_spots {
    int count;
    uint64_t positions[VERIFY_SPOTS_MAX];
    uint64_t digits; /* compared, in all */
};

void verify_choose_spots(struct verify_spots *spots, uint64_t digits);

/* Extracts hex digits at the start, the end and some places between. The mismatch is the first in
 * those places, which need not be the first in the file. */
milu_status verify_spots(struct mismatch *mismatch, struct verify_spots *spots,
                         struct reader *reader, uint64_t digits);

#endif
