/* Uses what release 1.1 adds. It prints nothing unless something is wrong. */
#include <backtrack/backtrack.h>

#include <stdio.h>
#include <string.h>

static bool count_sample(void *samples, const bt_choice *columns, size_t size, double cost)
{
    *(int *)samples += columns && size == 12 && cost == 0;
    return true;
}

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
    int samples = 0;
    if (right && !(right = bt_queens_sample(board, NULL, 3, 1, NULL, count_sample, &samples,
                                            NULL) == BT_OK &&
                           samples == 3))
        puts("the samples of 12 queens failed");
    bt_units_free(units);
    bt_queens_free(board);
    bt_count_free(sum);
    return !right;
}
