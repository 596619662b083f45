/* SIGINT and SIGTERM cancel the run, and then end the process by the same signal. */
#ifndef BT_CLI_SIGNALS_H
#define BT_CLI_SIGNALS_H

#include <backtrack/run.h>

/* Also makes a closed pipe end the process quietly, and an oversized file a failed write. */
void signals_prepare(void);

/* Until the next call, the two signals cancel `run`. NULL lets them end the process at once. */
void signals_cancel(bt_run *run);

/* Ends the process with exit 3 soon after this long, whatever it is doing. 0 is never. */
void signals_give_up_after(double seconds);

/* `act` runs just before a signal ends the process, so it must be safe in a handler. */
void signals_on_finish(void (*act)(void));

/* Does not return if a signal came. */
void signals_finish(void);

#endif
