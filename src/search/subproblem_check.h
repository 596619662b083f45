/*
 * A spot check of a problem's subproblems, on the first few thousand nodes of
 * its tree.
 */
#ifndef BT_SEARCH_SUBPROBLEM_CHECK_H
#define BT_SEARCH_SUBPROBLEM_CHECK_H

#include "base/stop.h"

#include <backtrack/search.h>

typedef struct bt_subproblem_check {
    const bt_problem *problem;
    bool asks_costs, asks_bounds;
    bt_stop *stop;

    /* What it has seen. */
    bool has_cycles; /* of more than one choice */
    /* The rules themselves leave out choices that return to the path, such as the reverse of the
     * last move. A subproblem's choices then depend on the way to it. */
    bool avoids_repeats;
} bt_subproblem_check;

/* BT_BAD_INPUT only if two states prove the subproblems wrong. */
bt_status bt_subproblem_check_run(bt_subproblem_check *check, bt_error *error);

/* A function that is meant for something else may give different states of one path the same
 * subproblem. The choices between them then look like a cycle, and the check above sees nothing. So
 * this goes round such cycles, which rules in C might not survive. */
bt_status bt_subproblem_check_cycles(const bt_problem *problem, bt_error *error);

#endif
