/* The man page and the shells' completions, made from the same tables as the help. This is a tool
 * of the build, and no part of the command. */
#ifndef BT_CLI_MANUAL_MANUAL_H
#define BT_CLI_MANUAL_MANUAL_H

#include "cli/verbs.h"

void manual_write_man(FILE *file);
void manual_write_bash(FILE *file);
void manual_write_zsh(FILE *file);
void manual_write_fish(FILE *file);

#endif
