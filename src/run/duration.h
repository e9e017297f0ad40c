/* How long a planned run will take on this machine, from a calibration of a few seconds.
 *
 * The calibration is the same run in miniature: the same constant, device and checks, with the
 * memory shrunk as much as the digits, so that it spills alike. Its time is scaled up by the work
 * of the two plans. A miniature's files stay in the page cache, so the disks are measured apart. */
#ifndef MILU_RUN_DURATION_H
#define MILU_RUN_DURATION_H

#include "run/digits.h"
#include "store/disk_speed.h"

struct duration {
    double seconds;    /* in all; less than the sum of the next three, which overlap */
    double arithmetic; /* with the copying and hashing of spilled numbers */
    double disk;   /* of the scratch disks, for the traffic that the page cache does not spare */
    double output; /* of the disk that takes the digits */

    uint64_t trial_digits;        /* of the miniature; 0 if the plan is for a card that is absent */
    int trial_threads;            /* no more than this machine has */
    struct disk_speed disk_speed; /* zeros unless numbers spill to files */
};

/* For a plan that digits_plan or digits_plan_as_if has accepted, for each of so many ranks. The
 * time of a network is left out. Takes at most about `seconds`. */
milu_status duration_estimate(struct context *context, struct duration *duration,
                              const struct digits_request *request, const struct plan_needs *plan,
                              unsigned ranks, double seconds);

#endif
