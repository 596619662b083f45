/* Finds a command line's verb and subject in the tables, and refuses what does not go together. */
#ifndef BT_CLI_VALIDATE_H
#define BT_CLI_VALIDATE_H

#include "cli/verbs.h"

bt_status validate_find_verb(const char *name, const verb **found, bt_error *error);

/* `*found` is NULL for a verb that takes none. */
bt_status validate_find_subject(const command_options *options, const verb *action,
                                const command_subject **found, bt_error *error);

bt_status validate_options(const command_options *options, const verb *action,
                           const command_subject *on, bt_error *error);

#endif
