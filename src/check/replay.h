/* Holds the explored tree against fresh states, in which nothing has been undone or rejected. */
#ifndef BT_CHECK_REPLAY_H
#define BT_CHECK_REPLAY_H

#include "check/tree.h"

/* Makes the node's choices in a fresh state, and disputes the first answer that differs. */
bt_status bt_check_replay(bt_check_tree *tree, uint32_t node, bt_error *error);

/* Finds the cause of the tree's dispute, and puts it in the report. */
bt_status bt_check_diagnose(bt_check_tree *tree, bt_error *error);

/* The report blames a bound, a key or a subproblem. If that has gone wrong because a state was not
 * restored, this puts the cause in its place. */
bt_status bt_check_trace_claim(bt_check_tree *tree, bt_error *error);

#endif
