/* Writes the text of --help. */
#ifndef BT_CLI_HELP_H
#define BT_CLI_HELP_H

#include "cli/verbs.h"

/* For the whole command if `topic` is NULL. */
void help_write(output *out, const verb *topic);

#endif
