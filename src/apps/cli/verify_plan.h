/* `milu verify --plan`: what checking a file would need, without reading all of it. */
#ifndef MILU_APPS_CLI_VERIFY_PLAN_H
#define MILU_APPS_CLI_VERIFY_PLAN_H

#include "apps/cli/digit_input.h"

/* Takes a fresh reader. */
milu_status verify_plan(struct session *session, struct reader *reader);
void verify_plan_print(const struct session *session);

#endif
