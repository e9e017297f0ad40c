/* The way out: hashes the very bytes that go to the sink, and holds back the last of them until the
 * hash is the expected one. */
#ifndef MILU_RUN_CHECKED_OUTPUT_H
#define MILU_RUN_CHECKED_OUTPUT_H

#include "arith/expected_hash.h"
#include "run/run.h"

/* Converts X, which it releases, into the run's sink and result. */
milu_status checked_output(struct run *run, struct number *x, struct expected_hash expected);

/* The same for the hex digits of a request that has `also_hex`. X stays as it is. If an
 * earlier attempt has sent them all, they are only held to this X's hash. */
milu_status checked_hex_output(struct run *run, struct number *x, struct expected_hash expected);

#endif
