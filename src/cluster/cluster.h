/* The processes that share a count. The leader hands out units and hears their results; it counts
 * too, and is the only one to touch the ledger or to answer. In the plain command it is alone
 * (single_process.c), and in backtrack-mpi it is rank 0 (mpi/). */
#ifndef BT_CLUSTER_CLUSTER_H
#define BT_CLUSTER_CLUSTER_H

#include <backtrack/units.h>

#include "subject/subject.h"

bt_status cluster_start(int *argc, char ***argv, bt_error *error);
bool cluster_leads(void);
bool cluster_has_followers(void);

/* Turns the defaults for a process that has the machine to itself into this one's part of them. */
void cluster_share_machine(unsigned *threads, size_t *memory);

/* What all the processes have between them. */
typedef struct cluster_team {
    uint64_t threads;
    char engines[64]; /* their first ones, each followed by a space */
} cluster_team;

/* For the leader: cuts the count as the subject's `units` does, and waits until every follower has
 * cut it into the very same units. The caller frees the units, even after a failure. */
bt_status cluster_cut(const bt_subject *subject, const char *scheme, uint64_t wanted, bt_run *run,
                      bt_units **units, cluster_team *team, bt_error *error);

typedef struct cluster_work {
    bt_units *units;
    size_t engine;
    bt_dispatch dispatch; /* with both functions; they are called one at a time */
    uint64_t count;       /* of the units that it will give */
    bt_run *run;
    bt_inputs *inputs; /* optional: all that a follower reads must be the same here */
} cluster_work;

/* For the leader, after cluster_cut: as bt_units_count, with everyone's help. */
bt_status cluster_count(const cluster_work *work, bt_error *error);

/* For a follower: cuts the count under the leader's scheme, and counts the units that it is given
 * until there are none. */
bt_status cluster_follow(const bt_subject *subject, uint64_t wanted, bt_run *run, bt_error *error);

/* Every process ends with these two. A follower passes its outcome on to the leader. */
void cluster_leave(bt_status status, const bt_error *error);
void cluster_finish(void);

#endif
