/* Lists solutions: by the walk where the board fits its masks, and otherwise by the plain rules. */
#include "queens/list.h"

#include "base/fail.h"
#include "queens/walk.h"

/* About a millisecond of walking: long beside the cost of taking a unit, and short enough that a
 * relay slot holds its solutions. */
enum { NODES_PER_UNIT = 1 << 18, PLAIN_ROWS_PER_UNIT = 20 };

static size_t walk_cut(const bt_squares *squares)
{
    bt_walk_shape shape = bt_walk_probe(squares);
    int cut = 1;
    while (cut < squares->size && shape.nodes[cut] < shape.total / NODES_PER_UNIT)
        cut++;
    /* On the widest boards the estimate saturates, and says too little. */
    return (size_t)(shape.total >> 52 && cut < squares->size - 18 ? squares->size - 18 : cut);
}

/* Cuts above the last few rows that have no given queen. */
static size_t plain_cut(const bt_queens *board)
{
    int cut = board->size;
    for (int open = 0; cut > 1 && open < PLAIN_ROWS_PER_UNIT;)
        open += !board->given[--cut];
    return cut ? (size_t)cut : 1;
}

bt_status bt_queens_tree_init(bt_queens_tree *self, const bt_queens *board, bool unique,
                              bt_error *error)
{
    *self = (bt_queens_tree){.tree.problem = bt_queens_problem(board), .group = {1}};
    if (board->size > BT_QUEENS_SEARCH_MAX)
        return bt_fail(error, BT_BAD_INPUT, "a search needs a board of at most %d, not %d",
                       BT_QUEENS_SEARCH_MAX, board->size);
    bool doomed = false;
    BT_TRY(bt_queens_doomed(board, &doomed, error));
    if (unique)
        self->group = bt_queens_group(board);
    if (self->group.members != 1) {
        self->tree.keep = bt_group_is_least;
        self->tree.keep_context = &self->group;
    }
    self->masked = !doomed && board->size <= BT_MASK_SIZE;
    if (self->masked) {
        self->squares = bt_queens_squares(board);
        self->tree.shortcut = bt_walk_shortcut(&self->squares);
    }
    self->tree.list_cut = self->masked ? walk_cut(&self->squares) : plain_cut(board);
    return BT_OK;
}

bt_status bt_queens_list(const bt_queens *board, const bt_queens_options *options, bt_run *run,
                         bt_solution_visit *visit, void *context, bt_error *error)
{
    bt_queens_tree tree;
    BT_TRY(bt_queens_tree_init(&tree, board, options && options->unique, error));
    bt_settings settings = bt_run_settings(run);
    return bt_tree_list(&tree.tree, &settings, visit, context, error);
}
