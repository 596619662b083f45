/* The progress bar: on standard error, on a terminal only, and only after a second. */
#ifndef BT_CLI_PROGRESS_BAR_H
#define BT_CLI_PROGRESS_BAR_H

#include <backtrack/run.h>

/* `before` is the share that was done before its seconds began. */
void progress_show(const bt_progress *progress, double before);

/* Removes the bar, if there is one. Any thread may call it. */
void progress_clear(void);

/* Such as "3 min". */
typedef struct duration {
    char text[32];
} duration;
duration progress_describe(double seconds);

#endif
