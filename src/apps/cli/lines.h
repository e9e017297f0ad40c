/* A result of many lines, as split and work give. */
#ifndef MILU_APPS_CLI_LINES_H
#define MILU_APPS_CLI_LINES_H

#include "apps/cli/session.h"

/* Starts the record's `lines`, which is filled only under --json. */
void lines_init(struct session *session);

/* Writes a line to stdout, or under --json to the record. `urgent` sends it on at once. */
milu_status lines_put(struct session *session, const char *line, bool urgent);

#endif
