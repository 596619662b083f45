/* The progress of one call. Any thread may add to it, and only the caller's thread reports it:
 * either as the supervisor of a thread pool, or by bt_progress_poll between its own steps. */
#ifndef BT_RUN_PROGRESS_H
#define BT_RUN_PROGRESS_H

#include "run/settings.h"

typedef struct bt_progress_tracker {
    bt_settings settings; /* with threads and memory filled in, and no limit */
    double started, reported;
    _Atomic uint64_t done; /* the units, tries or positions handled so far */
    uint64_t total;        /* what `done` will reach, or BT_UNITS_UNKNOWN */
    _Atomic double share;  /* from 0 to 1 where the total is unknown; 0 if this is unknown too */
    _Atomic double best, bound; /* as in bt_progress; not finite while unknown */

    /* Optional: works out the share for each report, in place of the two fields above. */
    double (*find_share)(void *context, uint64_t done);
    void *context;

    /* Optional: bt_progress_poll asks whether these rules have failed. */
    bt_status (*fault)(const void *rules, bt_error *error);
    const void *rules;
} bt_progress_tracker;

void bt_progress_start(bt_progress_tracker *progress, const bt_run *run);
void bt_progress_start_with(bt_progress_tracker *progress, bt_settings settings);

/* Calls the run's callback, unless it was called within about a tenth of a second. */
void bt_progress_report_if_due(bt_progress_tracker *progress);

/* Reports, and checks the rules and the budgets. Call it every millisecond or so, and stop on
 * anything but BT_OK. */
bt_status bt_progress_poll(bt_progress_tracker *progress, bt_error *error);

#endif
