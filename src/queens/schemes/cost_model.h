/*
 * The cost model that chooses between the join and the constraint solver.
 *
 * FROZEN, with bt_residual_probe: shards that are counted apart add up only if every release
 * chooses the same scheme for a board. Do not tune these functions or their constants.
 */
#ifndef BT_QUEENS_SCHEMES_COST_MODEL_H
#define BT_QUEENS_SCHEMES_COST_MODEL_H

#include "queens/analysis.h"
#include "queens/csp/residual.h"
#include "queens/join/job.h"

/* Whether a count that stops at `limit` solutions may use the join. */
bool bt_queens_may_join(const bt_queens_analysis *analysis, uint64_t limit);

/* Both are in nanoseconds, roughly. */
double bt_queens_join_cost(const bt_join *join);
bt_status bt_queens_solver_cost(const bt_residual *residual, double *cost, bt_error *error);

#endif
