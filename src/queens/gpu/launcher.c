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

bt_status bt_launcher_send(bt_launcher *launcher, int buffer, const void *from, size_t bytes,
                           bt_error *error)
{
    BT_TRY(bt_queue_reserve(launcher->queue, buffer, bytes, bytes, error));
    return bt_queue_write(launcher->queue, buffer, from, bytes, error);
}

bt_status bt_launcher_clear(bt_launcher *launcher, int buffer, size_t bytes, size_t limit,
                            bt_error *error)
{
    BT_TRY(bt_queue_reserve(launcher->queue, buffer, bytes, limit, error));
    return bt_queue_clear(launcher->queue, buffer, bytes, error);
}

bt_status bt_launcher_begin(bt_launcher *launcher, size_t bytes, size_t limit, bt_error *error)
{
    launcher->report_bytes = bytes;
    launcher->groups = 0;
    return bt_launcher_clear(launcher, launcher->report_buffer, bytes, limit, error);
}

static double cost_of_group(bt_group_range range)
{
    assert(range.first < range.end && range.cost > 0);
    return range.cost / (range.end - range.first);
}

static uint32_t groups_in_launch(const bt_launcher *self, int kernel, bt_group_range range)
{
    assert(kernel >= 0 && kernel < BT_PROGRAM_KERNELS_MAX);
    size_t fewest = FEWEST_GROUPS * bt_max(self->device->info.compute_units, 1);
    double fit = self->quota[kernel] / cost_of_group(range);
    return (uint32_t)bt_max(fit < GROUPS_MAX ? (size_t)fit : GROUPS_MAX, fewest);
}

/* Launches some of the range's groups, waits for them, and adjusts the quota. */
static bt_status launch_once(bt_launcher *self, bt_launch launch, bt_group_range range,
                             uint32_t groups, double *seconds, bt_error *error)
{
    if (bt_stop_requested(self->stop))
        return BT_CANCELLED;
    double started = bt_machine_seconds(), cost = cost_of_group(range) * groups,
           *quota = &self->quota[launch.kernel];
    BT_TRY(bt_queue_launch(self->queue, launch, groups, error));
    self->groups += groups;
    if (launch.numbers[1] + groups == range.end)
        BT_TRY(bt_queue_read(self->queue, self->report_buffer, self->report, self->report_bytes,
                             error));
    BT_TRY(bt_queue_wait(self->queue, error));
    *seconds = bt_machine_seconds() - started;
    if (*seconds > LAUNCH_SECONDS)
        *quota = cost * LAUNCH_SECONDS / *seconds;
    else if (*seconds < LAUNCH_SECONDS / 2 && *quota < 2 * cost)
        *quota = 2 * cost;
    return BT_OK;
}

bt_status bt_launcher_run(bt_launcher *launcher, bt_launch launch, bt_group_range range,
                          bt_error *error)
{
    assert(range.first <= range.end);
    for (uint32_t at = range.first, groups; at < range.end; at += groups) {
        double seconds;
        groups = (uint32_t)bt_min(groups_in_launch(launcher, launch.kernel, range), range.end - at);
        launch.numbers[1] = at;
        BT_TRY(launch_once(launcher, launch, range, groups, &seconds, error));
    }
    return bt_queue_wait(launcher->queue, error);
}

bt_status bt_launcher_check(const bt_launcher *launcher, uint64_t ended, bt_error *error)
{
    if (ended == launcher->groups)
        return BT_OK;
    return bt_device_fail(launcher->device, BT_SYSTEM_ERROR,
                          "left some of its work undone; its driver may have reset it", error);
}

/* A launch that is far too short would leave most of the device idle, so a longer one follows. */
bt_status bt_launcher_time(bt_launcher *launcher, bt_launch launch, bt_group_range range,
                           bt_random *random, double *seconds, bt_error *error)
{
    uint32_t all = range.end - range.first, groups;
    double took = 0;
    do {
        groups = (uint32_t)bt_min(groups_in_launch(launcher, launch.kernel, range), all);
        launch.numbers[1] = range.first + (uint32_t)(bt_random_next(random) % (all - groups + 1));
        BT_TRY(launch_once(launcher, launch, range, groups, &took, error));
    } while (took < LAUNCH_SECONDS / 4 && groups < bt_min(all, GROUPS_MAX));
    *seconds += took * all / groups;
    return BT_OK;
}
