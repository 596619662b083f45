/* The file that --output names. An answer is written to a new file beside it, which is renamed once
 * it is whole. So a run that fails never destroys an earlier answer, and never leaves one that
 * looks final. An input, a ledger or another run's unfinished answer is never replaced. */
#ifndef BT_CLI_DESTINATION_H
#define BT_CLI_DESTINATION_H

#include "cli/options.h"

typedef struct destination {
    const command_options *options;
    char *path, *partial; /* NULL unless the answer is renamed into place */
} destination;

/* Close it even if it fails to open. The caller closes `file`. */
bt_status destination_open(destination *self, const command_options *options, FILE **file,
                           bt_error *error);
void destination_close(destination *self);

/* Refuses to go on if the answer would replace this file, which has just been made. */
bt_status destination_check_clash(const destination *self, const char *name, bt_error *error);

/* Gives the partial file its name, unless something that must be kept has taken that meanwhile. */
bt_status destination_publish(const destination *self, bt_error *error);

/* For a write that has failed with this errno. */
bt_status destination_fail(const char *name, int failure, bt_error *error);

#endif
