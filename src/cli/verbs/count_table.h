/* The counts of a problem that take many lines: by cost, by option and by depth. */
#ifndef BT_CLI_VERBS_COUNT_TABLE_H
#define BT_CLI_VERBS_COUNT_TABLE_H

#include "cli/context.h"

#define TABLE_OPTIONS (WITH(BY_COST) | WITH(EACH_OPTION) | WITH(BY_DEPTH))

/* One of those options has been given. */
bt_status count_table(command_context *self, bt_error *error);

#endif
