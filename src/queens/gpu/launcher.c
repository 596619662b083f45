/* Cuts the work of a kernel into launches of about LAUNCH_SECONDS. A launch starts small, and
 * its size then follows the clock. The time includes any wait behind other queues, which errs on
 * the short side. */
#include "queens/gpu/launcher.h"

#include "base/array.h"
#include "base/machine.h"

#include <assert.h>

static const double LAUNCH_SECONDS = 0.04;

/* In one launch. The fewest is for each compute unit, and keeps it busy. */
enum { FEWEST_GROUPS = 4, GROUPS_MAX = 1 << 22 };

static void adjust(double *quota, double cost, double seconds)
{
    if (seconds > LAUNCH_SECONDS)
        *quota = cost * LAUNCH_SECONDS / seconds;
    else if (seconds < LAUNCH_SECONDS / 2 && *quota < 2 * cost)
        *quota = 2 * cost;
}

static bt_status check_groups(const bt_launcher *self, bt_error *error)
{
    uint64_t ended = 0;
    for (uint32_t i = 0; i < self->joins; i++)
        ended += self->reports[i].groups;
    if (ended == self->groups)
        return BT_OK;
    return bt_device_fail(self->device, BT_SYSTEM_ERROR,
                          "left some of its work undone; its driver may have reset it", error);
}

bt_status bt_launcher_run(bt_launcher *launcher, int step, bt_group_range range, bt_error *error)
{
    assert(step >= 0 && step < BT_STEPS && range.first <= range.end);
    if (range.first == range.end)
        return bt_queue_wait(launcher->queue, error);
    double each = range.cost / (range.end - range.first);
    size_t fewest = FEWEST_GROUPS * bt_max(launcher->device->info.compute_units, 1);
    for (uint32_t at = range.first; at < range.end;) {
        if (bt_stop_requested(launcher->stop))
            return BT_CANCELLED;
        double fit = launcher->quota[step] / each, started = bt_machine_seconds();
        size_t groups = bt_max(fit < GROUPS_MAX ? (size_t)fit : GROUPS_MAX, fewest);
        groups = bt_min(groups, range.end - at);
        BT_TRY(bt_queue_launch(launcher->queue, step, groups, (uint32_t[]){launcher->joins, at},
                               error));
        at += (uint32_t)groups;
        launcher->groups += groups;
        if (at == range.end)
            BT_TRY(bt_queue_read(launcher->queue, BT_REPORTS, launcher->reports,
                                 launcher->joins * sizeof(bt_report), error));
        BT_TRY(bt_queue_wait(launcher->queue, error));
        adjust(&launcher->quota[step], each * (double)groups, bt_machine_seconds() - started);
    }
    return check_groups(launcher, error);
}
