/* `milu estimate polygon`: the run, print and summarize of its struct command. */
#ifndef MILU_APPS_CLI_ESTIMATE_POLYGON_H
#define MILU_APPS_CLI_ESTIMATE_POLYGON_H

#include "apps/cli/session.h"

milu_status polygon_run(struct session *session);
void polygon_print(const struct record *record);
void polygon_summarize(const struct record *record);

#endif
