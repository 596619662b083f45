/* Lists solutions in lexicographic order: by the bitmask search where they are plentiful or the
 * board is small, and otherwise with the constraint solver as look-ahead. */
#include "queens/analysis.h"

#include "base/fail.h"
#include "queens/bitmask_dfs.h"
#include "queens/csp/lex_enumerate.h"
#include "queens/schemes/cost_model.h"

/* About a millisecond of bitmask search: long beside the cost of taking a unit, and short enough
 * that a reorder buffer slot holds its solutions. */
enum { NODES_PER_UNIT = 1 << 18 };

/* A bitmask search of so few nodes is over at once. Look-ahead is the surer way to so few
 * solutions. */
enum { FEW_NODES = 1 << 20, FEW_SOLUTIONS = 4096 };

enum { NANOSECONDS_PER_BITMASK_NODE = 3 };

static size_t bitmask_cut(const bt_squares *squares)
{
    bt_bitmask_dfs_shape shape = bt_bitmask_dfs_probe(squares);
    int cut = 1;
    while (cut < squares->size && shape.nodes[cut] < shape.total / NODES_PER_UNIT)
        cut++;
    /* On the widest boards the estimate saturates, and says too little. */
    return (size_t)(shape.total >> 52 && cut < squares->size - 18 ? squares->size - 18 : cut);
}

static bt_status solver_cost(const bt_queens *board, double *cost, bt_error *error)
{
    bt_residual residual;
    bt_status status =
        bt_residual_open(&residual, board, &(bt_settings){.memory = SIZE_MAX}, error);
    if (status == BT_OK)
        status = bt_queens_solver_cost(&residual, cost, error);
    bt_residual_close(&residual);
    return status;
}

/* Look-ahead searches some parts more than once, hence the factor. */
static bt_status is_by_bitmasks(const bt_queens *board, const bt_squares *squares, uint64_t limit,
                                bool *by_bitmasks, bt_error *error)
{
    uint64_t nodes = bt_bitmask_dfs_probe(squares).total;
    double cost;
    *by_bitmasks = nodes <= FEW_NODES;
    if (*by_bitmasks || (limit && limit <= FEW_SOLUTIONS))
        return BT_OK;
    BT_TRY(solver_cost(board, &cost, error));
    *by_bitmasks = NANOSECONDS_PER_BITMASK_NODE * (double)nodes < 2 * cost;
    return BT_OK;
}

bt_status bt_queens_list(const bt_queens *board, const bt_queens_options *options, bt_run *run,
                         bt_solution_visit *visit, void *context, bt_error *error)
{
    bt_queens_analysis analysis;
    bt_settings settings = bt_run_settings(run);
    bool by_bitmasks = false;
    BT_TRY(BT_CHECK_QUEENS_OPTIONS(options, error));
    BT_TRY(bt_queens_analyse(&analysis, board, options && options->unique, error));
    const bt_group *classes = bt_queens_classes(&analysis);
    if (analysis.infeasible)
        return BT_OK;
    if (analysis.masked)
        BT_TRY(is_by_bitmasks(board, &analysis.squares, settings.limit, &by_bitmasks, error));
    if (!by_bitmasks)
        return bt_lex_enumerate(board, classes, false, &settings, visit, context, error);
    bt_depth_split tree = {.problem = bt_queens_problem(board),
                           .engine = bt_bitmask_dfs_engine(&analysis.squares),
                           .list_cut = bitmask_cut(&analysis.squares),
                           .keep = classes ? bt_group_is_least : NULL,
                           .keep_context = classes};
    return bt_depth_split_list(&tree, &settings, visit, context, error);
}
