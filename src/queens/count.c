/* Counts solutions. */
#include "base/fail.h"
#include "queens/list.h"

bt_status bt_queens_count(const bt_queens *board, const bt_queens_options *options, bt_run *run,
                          bt_count *total, bt_error *error)
{
    bt_queens_tree tree;
    BT_TRY(bt_queens_tree_init(&tree, board, options && options->unique, error));
    bt_settings settings = bt_run_settings(run);
    return bt_tree_count(&tree.tree, &settings, total, error);
}

const char *bt_queens_kernel_name(size_t index)
{
    return index ? NULL : "portable";
}

bool bt_queens_kernel_usable(const char *name)
{
    return name[0] == 'p';
}

const char *bt_queens_kernel_chosen(void)
{
    return "portable";
}
