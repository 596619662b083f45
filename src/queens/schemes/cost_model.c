/* Estimates the time of the join and of the constraint solver from the board alone. The choice
 * of a scheme rests on it, so nothing here may change; see the header. */
#include "queens/schemes/cost_model.h"

#include "base/bits.h"
#include "base/fail.h"
#include "queens/csp/domains.h"

/* The solver stops at the very solution that reaches a limit, and the join only after a unit. */
enum { SOLVER_LIMIT_MAX = 1 << 20, SHORT_UNITS_SIZE_MAX = 24 };

enum { NANOSECONDS_PER_ROW_SET = 36, NANOSECONDS_PER_HALF = 15, NANOSECONDS_PER_NODE = 80 };

bool bt_queens_may_join(const bt_queens_analysis *analysis, uint64_t limit)
{
    return analysis->masked && analysis->squares.size > 1 &&
           (!limit || (limit > SOLVER_LIMIT_MAX && analysis->squares.size <= SHORT_UNITS_SIZE_MAX));
}

/* The join visits every set of rows for every set of columns, however few squares are open. On a
 * sparse board that alone can cost more than the whole search. */
double bt_queens_join_cost(const bt_join *join)
{
    const bt_plan *plan = &join->plan;
    uint64_t visits = 0;
    for (int i = 0; i < plan->family_count; i++) {
        bt_set set = bt_plan_set(plan, plan->families[i].first);
        visits += set.family->sets * bt_subsets_count(set.family->layout->rows[BT_TOP].count,
                                                      bt_bits_count(set.columns[0][0]));
    }
    return NANOSECONDS_PER_ROW_SET * (double)visits +
           NANOSECONDS_PER_HALF * join->length * (double)plan->sets;
}

bt_status bt_queens_solver_cost(const bt_residual *residual, double *cost, bt_error *error)
{
    BT_TRY(bt_residual_probe(residual, cost, error));
    *cost *= NANOSECONDS_PER_NODE;
    return BT_OK;
}
