/* When and where a command ran, under the same keys in every file that says so. */
#ifndef MILU_APPS_CLI_MACHINE_RECORD_H
#define MILU_APPS_CLI_MACHINE_RECORD_H

#include "apps/cli/session.h"

/* Sets `date`, in UTC, and under `machine`: host, system, cpu, cpus, isa, memory_bytes, gpu, cuda
 * and compiler. `gpu` and `cuda` are null without a card. They are null too in a run on the CPU
 * under --memory, since starting the driver to ask could pass that cap. It leaves the context's
 * message alone, so it may follow a failure. */
void machine_record(struct session *session);

/* The same, in another record than the session's own. */
void machine_record_in(struct record *record, const struct session *session);

#endif
