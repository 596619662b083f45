/* A plug-in that has been loaded already. */
#ifndef BT_SCRIPT_PLUGIN_H
#define BT_SCRIPT_PLUGIN_H

#include "subject/user_rules.h"

/* As plugin_open, for an `object` from dlopen. Its fingerprint has `source` in place of its file,
 * unless that is NULL. */
bt_status plugin_adopt(void *object, const bt_fingerprint *source, int argc, char **argv,
                       bt_user_rules **rules, bt_error *error);

#endif
