/* A file that the command line names, where "-" is standard input. Reading it stops when the run
 * must end, whether the other side is silent or endless. */
#ifndef BT_CLI_INPUT_H
#define BT_CLI_INPUT_H

#include <backtrack/run.h>

#include <stdio.h>

typedef struct input {
    FILE *file;       /* it can seek if it is a plain file */
    const char *name; /* for messages */
    int descriptor;
    const bt_run *run;
} input;

/* `run` may be NULL. `advice` ends the message of a failure, after which there is nothing to close.
 * Until it is closed, an input must stay where it is. */
bt_status input_open(input *self, const char *path, const bt_run *run, const char *advice,
                     bt_error *error);

/* Returns `status`, which is how the reading went, or the run's end if that made it fail. */
bt_status input_close(input *self, bt_status status, bt_error *error);

#endif
