#ifndef MILU_APPS_CLI_DEVICES_TEXT_H
#define MILU_APPS_CLI_DEVICES_TEXT_H

#include "apps/cli/record.h"

/* The record of `milu devices` as text on stdout. */
void devices_print(const struct record *record);

#endif
