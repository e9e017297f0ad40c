/* The way out: hashes the very bytes that go to the sink, and holds back the last of them until the
 * hash is the one forecast. */
#ifndef MILU_RUN_CHECKED_OUTPUT_H
#define MILU_RUN_CHECKED_OUTPUT_H

#include "run/run.h"

struct outlet {
    struct digit_stream stream;
    struct run *run;
    uint64_t forecast;
    uint64_t hash; /* of the digits so far */
    uint64_t count;
};

void outlet_init(struct outlet *outlet, struct run *run, uint64_t forecast);

#endif
