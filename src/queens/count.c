/* Counts solutions, by the join or by the walk. Which one depends on the input alone. */
#include "queens/count.h"

#include "base/bits.h"
#include "base/fail.h"
#include "queens/turns.h"
#include "queens/walk.h"

#include <stdlib.h>

/* The walk stops at the very solution, and the join only after a unit. */
enum { WALK_LIMIT_MAX = 1 << 20, SHORT_UNITS_SIZE_MAX = 24 };

/* Where the two methods broke even, on seeded boards of size 20 to 32. */
enum { NODES_PER_VISIT = 12 };

/* The join visits every set of rows of every unit, however few squares are open. On a sparse board
 * that alone can cost more than the whole walk. */
static bool join_pays(const bt_plan *plan, const bt_squares *squares)
{
    uint64_t visits = 0;
    for (int i = 0; i < plan->family_count; i++) {
        bt_unit unit = bt_plan_unit(plan, plan->families[i].first);
        visits += unit.family->units * bt_subsets_count(unit.family->frame->rows[BT_TOP].count,
                                                        bt_bits_count(unit.columns[0][0]));
    }
    return NODES_PER_VISIT * visits <= bt_walk_probe(squares).total;
}

static bt_status add_fixed(const bt_queens_tree *board, int turn, const bt_settings *settings,
                           bt_count *fixed, bt_count *total, bt_error *error)
{
    if (!(board->group.members >> turn & 1))
        return BT_OK;
    bt_turns turns = {board->squares, turn};
    BT_TRY(bt_tree_count(&(bt_tree){.problem = bt_turns_problem(&turns)}, settings, fixed, error));
    BT_TRY(bt_count_add(total, fixed, error));
    /* Three quarters of a turn fix what one quarter does. */
    return turn == BT_QUARTER_TURN ? bt_count_add(total, fixed, error) : BT_OK;
}

/* Burnside's lemma: the classes are the mean number of solutions that a symmetry fixes. A
 * reflection fixes none that has two queens. */
static bt_status count_classes(const bt_queens_tree *board, bt_settings settings, bt_count *total,
                               bt_error *error)
{
    bt_count *fixed = bt_count_new();
    if (!fixed)
        return bt_fail_memory(error);
    settings.limit = 0;
    bt_status status = add_fixed(board, BT_HALF_TURN, &settings, fixed, total, error);
    if (status == BT_OK)
        status = add_fixed(board, BT_QUARTER_TURN, &settings, fixed, total, error);
    bt_count_free(fixed);
    bt_count_divide(total, (uint32_t)bt_bits_count(board->group.members));
    return status;
}

static bt_status count_by_join(const bt_queens_tree *board, bt_join *join,
                               const bt_settings *settings, bt_count *total, bt_error *error)
{
    /* A class has at most as many solutions as there are symmetries. */
    bt_settings scaled = *settings;
    if (__builtin_mul_overflow(settings->limit, bt_bits_count(board->group.members), &scaled.limit))
        scaled.limit = 0;
    bt_job job = bt_join_job(join);
    BT_TRY(bt_pool_count(&job, NULL, &scaled, total, error));
    BT_TRY(count_classes(board, *settings, total, error));
    uint64_t found = UINT64_MAX;
    bt_count_to_u64(total, &found);
    return settings->limit && found >= settings->limit ? BT_LIMIT_REACHED : BT_OK;
}

static bool may_join(const bt_queens_tree *board, uint64_t limit)
{
    return board->masked && board->squares.size > 1 &&
           (!limit || (limit > WALK_LIMIT_MAX && board->squares.size <= SHORT_UNITS_SIZE_MAX));
}

bt_status bt_queens_method_init(bt_queens_method *method, const bt_queens *board,
                                const bt_queens_options *options, uint64_t limit, bt_error *error)
{
    const bt_kernel *kernel = NULL;
    method->join = NULL;
    BT_TRY(bt_kernel_find(options ? options->kernel : NULL, &kernel, error));
    BT_TRY(bt_queens_tree_init(&method->tree, board, options && options->unique, error));
    if (!may_join(&method->tree, limit))
        return BT_OK;
    bt_join *join = bt_join_new(&method->tree.squares, kernel);
    if (!join)
        return bt_fail_memory(error);
    if (bt_queens_is_empty(board) || join_pays(&join->plan, &method->tree.squares))
        method->join = join;
    else
        free(join);
    return BT_OK;
}

bt_status bt_queens_method_count(const bt_queens_method *method, const bt_settings *settings,
                                 bt_count *total, bt_error *error)
{
    return method->join ? count_by_join(&method->tree, method->join, settings, total, error)
                        : bt_tree_count(&method->tree.tree, settings, total, error);
}

static bt_status count(const bt_queens *board, const bt_queens_options *options,
                       const bt_settings *settings, bt_count *total, bt_error *error)
{
    if (bt_queens_is_empty(board) && board->size > BT_QUEENS_COUNT_MAX)
        return bt_fail(error, BT_BAD_INPUT,
                       "an empty board can be counted up to size %d, not %d; give some queens "
                       "first, or ask for one solution",
                       BT_QUEENS_COUNT_MAX, board->size);
    bt_queens_method method;
    BT_TRY(bt_queens_method_init(&method, board, options, settings->limit, error));
    bt_status status = bt_queens_method_count(&method, settings, total, error);
    free(method.join);
    return status;
}

bt_status bt_queens_count(const bt_queens *board, const bt_queens_options *options, bt_run *run,
                          bt_count *total, bt_error *error)
{
    bt_settings settings = bt_run_settings(run);
    bt_status status = count(board, options, &settings, total, error);
    if (status != BT_OK)
        bt_count_set(total, status == BT_LIMIT_REACHED ? settings.limit : 0);
    return status;
}
