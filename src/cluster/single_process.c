/* A cluster of one, which needs no MPI. */
#include "cluster/cluster.h"

#include "base/fail.h"
#include "run/units.h"

#include <stdio.h>

/* NOLINTBEGIN(readability-non-const-parameter): the interface is the same as with MPI. */
bt_status cluster_start(int *argc, char ***argv, bt_error *error)
{
    (void)argc, (void)argv, (void)error;
    return BT_OK;
}

void cluster_share_machine(unsigned *threads, size_t *memory)
{
    (void)threads, (void)memory;
}
/* NOLINTEND(readability-non-const-parameter) */

bool cluster_leads(void)
{
    return true;
}

bool cluster_has_followers(void)
{
    return false;
}

bt_status cluster_cut(const bt_subject *subject, const char *scheme, uint64_t wanted, bt_run *run,
                      bt_units **units, cluster_team *team, bt_error *error)
{
    BT_TRY(subject->methods->units(subject, scheme, wanted, run, units, error));
    team->threads = bt_units_workers(*units, run);
    snprintf(team->engines, sizeof team->engines, "%s ", bt_units_engine(*units, 0));
    return BT_OK;
}

bt_status cluster_count(const cluster_work *work, bt_error *error)
{
    work->units->expected = work->count;
    return bt_units_count(work->units, work->engine, &work->dispatch, work->run, NULL, error);
}

bt_status cluster_follow(const bt_subject *subject, uint64_t wanted, bt_run *run, bt_error *error)
{
    (void)subject, (void)wanted, (void)run;
    return bt_fail(error, BT_BAD_INPUT, "there is no leader to follow");
}

void cluster_leave(bt_status status, const bt_error *error)
{
    (void)status, (void)error;
}

void cluster_finish(void)
{
}
