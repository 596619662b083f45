/* Reports a crash in a user's compiled rules as theirs, and ends the process. */
#ifndef BT_CLI_CRASH_H
#define BT_CLI_CRASH_H

#include "subject/user_rules.h"

/* From now on, a crash is put down to the rules of this file. `*rules` is set once they are open.
 * NULL for both ends that. With `forbids_exit`, a call of exit() counts as a crash. */
void crash_watch(const char *file, bt_user_rules *const *rules, bool forbids_exit);

/* While `check` runs: the choices that it is making, which the report then shows. NULL ends that.
 */
void crash_follow(const bt_choices *path);

/* As for a crash, with the rules' own message. */
__attribute__((noreturn)) void crash_refuse(const char *message);

#endif
