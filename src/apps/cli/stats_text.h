/* The record of `milu stats` as a table with a bar chart. */
#ifndef MILU_APPS_CLI_STATS_TEXT_H
#define MILU_APPS_CLI_STATS_TEXT_H

#include "apps/cli/record.h"

void stats_text_print(const struct record *record);

#endif
