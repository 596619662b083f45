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
    /* Optional: fails if the finished count, after its division, breaks a law that it must keep. */
    bt_status (*check_total)(const bt_units *units, const bt_count *total, bt_run *run,
                             bt_error *error);
    const char *faster_scheme; /* optional: one that a whole count would take instead */
    unsigned check_slowdown;   /* optional: how many times as long the checking engines take */
    uint64_t expected;    /* optional, from the caller: about how many this process will be given */
    unsigned own_workers; /* that they have beside the run's threads */
    bool without_threads; /* or instead of those */
    size_t bytes;         /* that they hold, out of a count's memory */
};

/* For any count that has been put together from units. */
static inline bt_status bt_units_check_total(const bt_units *units, const bt_count *total,
                                             bt_run *run, bt_error *error)
{
    return units->check_total ? units->check_total(units, total, run, error) : BT_OK;
}

/* The first step in making units: zeros of that size, or a failure. */
bt_status bt_units_new(size_t size, uint64_t wanted, bt_units **units, bt_error *error);
/* The last: after a failure it frees them, and leaves NULL. */
bt_status bt_units_finish(bt_units **units, bt_status status);

static inline bt_status bt_units_fail_optimal(bt_error *error)
{
    bt_fail(error, BT_BAD_INPUT,
            "a unit cannot know the best cost; find it first, and set it as the limit");
    return BT_BAD_INPUT;
}

#endif
