/* Finds a request's verb and subject in the tables, and refuses what does not go together. */
#ifndef BT_CLI_USAGE_H
#define BT_CLI_USAGE_H

#include "cli/verbs.h"

bt_status usage_find_verb(const char *name, const verb **found, bt_error *error);

/* `*found` is NULL for a verb that takes none. */
bt_status usage_find_subject(const request *asked, const verb *action, const subject **found,
                             bt_error *error);

bt_status usage_check(const request *asked, const verb *action, const subject *on, bt_error *error);

#endif
