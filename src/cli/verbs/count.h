/* Writes the answer of a count, for problems and games alike. */
#ifndef BT_CLI_VERBS_COUNT_H
#define BT_CLI_VERBS_COUNT_H

#include "cli/context.h"

/* Counts by `method`, and writes the answer, or in JSON that there is none. */
typedef bt_status count_method(command_context *self, bt_count *total, bt_error *error);
bt_status answer_count(command_context *self, count_method *method, bt_error *error);

/* Write a count, or that there is none. Without a total, only JSON is written. `nodes` is 0 where
 * no search has counted them. The second returns `status`. */
bt_status write_count(command_context *self, const bt_count *total, bool complete, uint64_t nodes,
                      bt_error *error);
bt_status write_no_count(command_context *self, bt_status status);

#endif
