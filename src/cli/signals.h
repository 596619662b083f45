/* SIGINT and SIGTERM cancel the run, and then end the process by the same signal. A timer ends a
 * process that cannot heed its time limit. */
#ifndef BT_CLI_SIGNALS_H
#define BT_CLI_SIGNALS_H

#include "cli/exit.h"

#include <backtrack/run.h>

/* Also makes a closed pipe end the process quietly, and an oversized file a failed write. */
void signals_prepare(void);

/* Until the next call, the two signals cancel `run`. NULL lets them end the process at once. */
void signals_cancel(bt_run *run);

/* Ends the process with exit 3 soon after this long. 0 is never. */
void signals_give_up_after(double seconds);

/* What the process is doing, which decides whether the timer may end it. */
typedef enum activity {
    ACTIVITY_UNCHECKED, /* something that may never look at the clock, such as a user's rules */
    ACTIVITY_CHECKED,   /* something that does, unless it is stuck in a write that nobody reads */
    ACTIVITY_SAVING,    /* storing results, which only a second signal cuts short */
} activity;
/* Returns the one before. */
activity signals_set_activity(activity now);

/* Where the answer goes. The file named `temporary`, if any, is removed if the process is ended
 * while it is empty. */
void signals_set_output(int descriptor, const char *temporary);

/* `callback` runs just before a signal ends the process, so it must be safe in a handler. */
void signals_on_finish(void (*callback)(void));

/* From now on, `callback` runs in a handler after each such stretch of CPU time, on a busy thread.
 */
void signals_repeat_on_cpu_time(void (*callback)(void), long microseconds);

/* Tidies up, writes the line and ends the process. It is safe in a signal handler. */
__attribute__((noreturn)) void signals_exit(exit_status status, const char *message);

/* Says that the system has no more memory, and ends the process with exit 3. */
void signals_exit_out_of_memory(void);

/* Does not return if a signal came. */
void signals_finish(void);

#endif
