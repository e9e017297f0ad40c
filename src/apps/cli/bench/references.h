/* The reference machines. Each is a file of `milu bench -o` in bench/reference, which the build
 * puts into the program. */
#ifndef MILU_APPS_CLI_BENCH_REFERENCES_H
#define MILU_APPS_CLI_BENCH_REFERENCES_H

#include "apps/cli/sweep/results.h"

/* Needs results_free even after a failure. */
milu_status references_load(struct context *context, struct results **references);

#endif
