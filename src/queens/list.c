/* Lists solutions: by the walk where they are plentiful or the board is small, and otherwise with
 * look-ahead. */
#include "queens/list.h"

#include "base/fail.h"
#include "base/reserved.h"
#include "queens/hard/ahead.h"
#include "queens/hard/position.h"
#include "queens/walk.h"

/* About a millisecond of walking: long beside the cost of taking a unit, and short enough that a
 * reorder buffer slot holds its solutions. */
enum { NODES_PER_UNIT = 1 << 18 };

/* A walk of so few nodes is over at once. Look-ahead is the surer way to so few solutions. */
enum { FEW_NODES = 1 << 20, FEW_SOLUTIONS = 4096 };

/* Nanoseconds. */
enum { WALK_NODE = 3, HUNT_NODE = 80 };

static size_t walk_cut(const bt_squares *squares)
{
    bt_walk_shape shape = bt_walk_probe(squares);
    int cut = 1;
    while (cut < squares->size && shape.nodes[cut] < shape.total / NODES_PER_UNIT)
        cut++;
    /* On the widest boards the estimate saturates, and says too little. */
    return (size_t)(shape.total >> 52 && cut < squares->size - 18 ? squares->size - 18 : cut);
}

bt_status bt_queens_facts_find(bt_queens_facts *self, const bt_queens *board, bool unique,
                               bt_error *error)
{
    *self = (bt_queens_facts){.group = {1}};
    if (board->size > BT_QUEENS_SEARCH_MAX)
        return bt_fail(error, BT_BAD_INPUT, "a search needs a board of at most %d, not %d",
                       BT_QUEENS_SEARCH_MAX, board->size);
    BT_TRY(bt_queens_doomed(board, &self->doomed, error));
    if (unique)
        self->group = bt_queens_group(board);
    self->masked = !self->doomed && board->size <= BT_MASK_SIZE;
    if (self->masked)
        self->squares = bt_queens_squares(board);
    return BT_OK;
}

bt_status bt_queens_hunt_cost(const bt_queens *board, double *cost, bt_error *error)
{
    bt_grid grid;
    *cost = 0;
    bt_status status = bt_grid_open(&grid, board, &(bt_settings){.memory = SIZE_MAX}, error);
    if (status == BT_OK)
        status = bt_grid_probe(&grid, cost, error);
    bt_grid_close(&grid);
    *cost *= HUNT_NODE;
    return status;
}

/* Look-ahead searches some parts more than once, hence the factor. */
static bt_status is_walked(const bt_queens *board, const bt_squares *squares, uint64_t limit,
                           bool *walked, bt_error *error)
{
    uint64_t nodes = bt_walk_probe(squares).total;
    double cost;
    *walked = nodes <= FEW_NODES;
    if (*walked || (limit && limit <= FEW_SOLUTIONS))
        return BT_OK;
    BT_TRY(bt_queens_hunt_cost(board, &cost, error));
    *walked = WALK_NODE * (double)nodes < 2 * cost;
    return BT_OK;
}

bt_status bt_queens_list(const bt_queens *board, const bt_queens_options *options, bt_run *run,
                         bt_solution_visit *visit, void *context, bt_error *error)
{
    bt_queens_facts facts;
    bt_settings settings = bt_run_settings(run);
    bool walked = false;
    BT_TRY(BT_CHECK_RESERVED(bt_queens_options, options, error));
    BT_TRY(bt_queens_facts_find(&facts, board, options && options->unique, error));
    const bt_group *classes = bt_queens_classes(&facts);
    if (facts.doomed)
        return BT_OK;
    if (facts.masked)
        BT_TRY(is_walked(board, &facts.squares, settings.limit, &walked, error));
    if (!walked)
        return bt_ahead_list(board, classes, false, &settings, visit, context, error);
    bt_depth_split tree = {bt_queens_problem(board), bt_walk_engine(&facts.squares),
                           walk_cut(&facts.squares), classes ? bt_group_is_least : NULL, classes};
    return bt_depth_split_list(&tree, &settings, visit, context, error);
}
