/* `milu bench disk`: the speed of the scratch folders, and whether they or the arithmetic would set
 * the pace of a run that is too large for memory. */
#ifndef MILU_APPS_CLI_BENCH_DISK_H
#define MILU_APPS_CLI_BENCH_DISK_H

#include "apps/cli/session.h"

/* Whether an option of `milu bench` applies. */
bool bench_disk_takes(int option);

milu_status bench_disk_run(struct session *session);
void bench_disk_print(const struct session *session);

#endif
