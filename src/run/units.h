/* The fields that every scheme for cutting a count into units has in common. Each scheme puts them
 * first in a struct of its own. */
#ifndef BT_RUN_UNITS_H
#define BT_RUN_UNITS_H

#include "run/settings.h"

#include <backtrack/units.h>

enum { BT_ENGINES_MAX = 5 };

struct bt_units {
    uint64_t number;
    uint32_t divisor;
    const char *scheme;
    bt_fingerprint fingerprint; /* of what the fields above leave open */
    const char *engines[BT_ENGINES_MAX];
    /* `sum` may be NULL. */
    bt_status (*count)(bt_units *units, size_t engine, const bt_dispatch *dispatch,
                       const bt_settings *settings, bt_count *sum, bt_error *error);
    void (*close)(bt_units *units); /* frees what it holds */
    unsigned own_workers;           /* that they have beside the run's threads */
    bool without_threads;           /* or instead of those */
    size_t bytes;                   /* that they hold, out of a count's memory */
};

/* The first step in making units: zeros of that size, or a failure. */
bt_status bt_units_new(size_t size, uint64_t wanted, bt_units **units, bt_error *error);
/* The last: after a failure it frees them, and leaves NULL. */
bt_status bt_units_finish(bt_units **units, bt_status status);

#endif
