/* Uses what release 1.1 adds. It prints nothing unless something is wrong. */
#include <backtrack/backtrack.h>

#include <stdio.h>
#include <string.h>

int main(void)
{
    bt_queens_options options = {.scheme = "colours"};
    bt_queens *board = NULL;
    bt_units *units = NULL;
    bt_count *sum = bt_count_new();
    uint64_t value = 0;
    bool right = sum && bt_queens_new(12, &board, NULL) == BT_OK &&
                 bt_queens_units(board, &options, 0, NULL, &units, NULL) == BT_OK &&
                 strcmp(bt_units_scheme(units), "colours 1") == 0 && bt_units_divisor(units) == 1 &&
                 bt_units_count(units, 0, NULL, NULL, sum, NULL) == BT_OK &&
                 bt_count_to_u64(sum, &value) && value == 14200;
    if (!right)
        puts("the colour split of 12 queens failed");
    bt_units_free(units);
    bt_queens_free(board);
    bt_count_free(sum);
    return !right;
}
