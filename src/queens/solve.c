/* Finds one solution: the first one, or on a wide empty board the classical staircase. */
#include "base/fail.h"
#include "queens/list.h"

#include <string.h>

/* Up to here the first solution takes a few milliseconds. */
enum { FIRST_SOLUTION_MAX = 24 };

/* Writes first, first + 2, ... up to last. */
static bt_choice *stairs(bt_choice *out, int first, int last)
{
    for (int column = first; column <= last; column += 2)
        *out++ = column;
    return out;
}

/* The even columns and then the odd ones. Two remainders of the size need a few queens moved. */
static void construct(int size, bt_choice *out)
{
    switch (size % 6) {
    case 2:
        out = stairs(out, 2, size);
        out = stairs(stairs(out, 3, 3), 1, 1);
        stairs(stairs(out, 7, size), 5, 5);
        break;
    case 3:
        out = stairs(stairs(out, 4, size), 2, 2);
        stairs(stairs(out, 5, size), 1, 3);
        break;
    default:
        stairs(stairs(out, 2, size), 1, size);
    }
}

static bool copy_solution(void *columns, const bt_choice *choices, size_t length)
{
    if (length)
        memcpy(columns, choices, length * sizeof *choices);
    return true;
}

static bt_status search(const bt_queens *board, bt_run *run, bt_choice *columns, bt_error *error)
{
    bt_queens_tree tree;
    BT_TRY(bt_queens_tree_init(&tree, board, false, error));
    bt_settings settings = bt_run_settings(run);
    settings.limit = 1;
    bt_status status = bt_tree_list(&tree.tree, &settings, copy_solution, columns, error);
    return status == BT_LIMIT_REACHED ? BT_OK : status == BT_OK ? BT_END : status;
}

bt_status bt_queens_solve(const bt_queens *board, bt_run *run, bt_choice *columns, bt_error *error)
{
    if (bt_queens_is_empty(board) && board->size > FIRST_SOLUTION_MAX) {
        construct(board->size, columns);
        return BT_OK;
    }
    bool doomed = false;
    BT_TRY(bt_queens_doomed(board, &doomed, error));
    if (doomed)
        return BT_END;
    if (board->queens < board->size)
        return search(board, run, columns, error);
    for (int row = 0; row < board->size; row++)
        columns[row] = board->given[row];
    return BT_OK;
}
