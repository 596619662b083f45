/* Counts that go by units: with a ledger, as a shard, or on a cluster. */
#ifndef BT_CLI_CAMPAIGN_H
#define BT_CLI_CAMPAIGN_H

#include "cli/verbs.h"
#include "cluster/cluster.h"
#include "ledger/ledger.h"

typedef struct campaign {
    errand *task;
    bt_units *units;
    bt_inputs *inputs; /* of a script, and otherwise NULL */
    ledger_problem problem;
    cluster_team team;
    ledger book;
    bool has_book;
} campaign;

/* Cuts the count, musters the cluster, and opens the ledger if there is one, which must be this
 * problem's and from the same input. A writer begins a new one. Close it even if it fails to open.
 */
bt_status campaign_open(campaign *self, errand *task, bool writing, bt_error *error);
void campaign_close(campaign *self);

/* Whether `count` is to go by units, and such a count. */
bool campaign_is_wanted(const request *asked);
bt_status campaign_count(errand *task, bt_error *error);

/* A follower's part in `count` or `verify`. */
bt_status campaign_follow(errand *task, bt_error *error);

#endif
