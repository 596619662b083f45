/* The progress bar: on standard error, on a terminal only, and only after a second. */
#ifndef BT_CLI_PROGRESS_BAR_H
#define BT_CLI_PROGRESS_BAR_H

#include <backtrack/run.h>

/* `before` is the share that was done before those seconds began. While no share is known, the bar
 * shows how much has been searched. That, the best cost and its bound are as `reported`. */
void progress_show(double seconds, double share, double before, const bt_progress *reported);

/* Removes the bar, if there is one. Any thread may call it. */
void progress_clear(void);

/* Such as "3 min". */
typedef struct duration {
    char text[32];
} duration;
duration progress_describe(double seconds);

#endif
