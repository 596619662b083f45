/* All that a verb works with: the options, the open subject, the run and the output. */
#ifndef BT_CLI_CONTEXT_H
#define BT_CLI_CONTEXT_H

#include "cli/subject.h"

typedef struct command_context {
    const command_options *options;
    const command_subject *subject; /* NULL for a verb that takes none */
    void *instance;                 /* NULL unless the verb needs the subject opened */
    bt_subject opened;              /* the instance with its methods, unless it is a game */
    bt_run *run;
    output out;
    /* For a verb that asks the library many questions: when it began, and how far it is. */
    double started, reported;
    _Atomic double share;
    double share_before; /* what earlier runs had done */
    bool quiet;          /* set by the verb: its answers scroll past, so no bar is wanted */
    bool refuted;        /* set by the verb: no solution exists, or a check found a fault */
} command_context;

/* Sets the time limit from now. 0 is none. */
void context_start_clock(command_context *self, double seconds);

/* That of --seed, or else a fresh one. */
uint64_t context_seed(const command_context *self);

void context_on_progress(void *context, const bt_progress *progress);
/* Reports progress between two calls to the library: `at_once`, or at most ten times a second. */
void context_report(command_context *self, bool at_once);

#endif
