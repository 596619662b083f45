/* Counts that go by units: with a ledger, as a shard, or on a cluster. */
#ifndef BT_CLI_VERBS_UNIT_COUNT_H
#define BT_CLI_VERBS_UNIT_COUNT_H

#include "cli/verbs/count_table.h"
#include "cluster/cluster.h"
#include "ledger/ledger.h"

/* Their answers are no sums over units. */
#define WHOLE_TREE_OPTIONS (WITH(LIMIT) | WITH(OPTIMAL) | TABLE_OPTIONS)

#define UNIT_OPTIONS (WITH(LEDGER) | WITH(SHARD) | WITH(UNITS))

typedef struct unit_count {
    command_context *command;
    bt_units *units;
    bt_inputs *inputs; /* of a script, and otherwise NULL */
    ledger_problem problem;
    cluster_team team;
    ledger records;
    bool has_ledger;
} unit_count;

/* Opens the ledger if there is one, and cuts the count under its scheme on every process. The
 * ledger must be this problem's and from the same input. A writer begins a new one. Close it even
 * if it fails to open.
 */
bt_status unit_count_open(unit_count *self, command_context *command, bool writing,
                          bt_error *error);
void unit_count_close(unit_count *self);

/* Whether `count` is to go by units, and such a count. */
static inline bool unit_count_is_wanted(const command_options *options)
{
    return options->given & UNIT_OPTIONS ||
           (cluster_has_followers() && !(options->given & WHOLE_TREE_OPTIONS));
}

bt_status count_by_units(command_context *command, bt_error *error);

#endif
