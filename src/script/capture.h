/* All that came through a named pipe or from a command, kept as a file in memory so that it can be
 * read again. */
#ifndef BT_SCRIPT_CAPTURE_H
#define BT_SCRIPT_CAPTURE_H

#include "base/memory_budget.h"

#include <backtrack/run.h>

typedef struct capture_source {
    enum { CAPTURE_PIPE, CAPTURE_OUTPUT, CAPTURE_STATUS } kind; /* the last takes no output */
    const char *text; /* the pipe's name, or the command */
    unsigned turn;    /* a command's place among those of a setup */
} capture_source;

typedef struct capture {
    struct capture *next;
    char file[32]; /* opening this name reads it from the start */
    int descriptor;
    int exit_status; /* of a command, as pclose gives it */
    bt_memory_budget *memory;
    size_t bytes;
    unsigned turn;
    char source[];
} capture;

/* Finds it in the list, or else reads it to its end and adds it. `*found` is NULL, with errno
 * set, if the source cannot be opened. For one thread at a time. */
bt_status capture_get(capture **list, capture_source source, bt_memory_budget *memory,
                      const bt_run *run, const capture **found, bt_error *error);
void capture_free_all(capture *list);

#endif
