/* `milu verify --hash61`: compares the hash of a file with a published one, and computes nothing.
 */
#ifndef MILU_APPS_CLI_VERIFY_HASH_H
#define MILU_APPS_CLI_VERIFY_HASH_H

#include "apps/cli/session.h"

milu_status verify_hash_run(struct session *session);
void verify_hash_print(const struct session *session);

#endif
