/* Counts the solutions for 12 queens that have one in the corner, and pulls the first of them. */
#include <backtrack/backtrack.h>

#include <stdio.h>
#include <stdlib.h>

static bt_status print_count(const bt_queens *board, bt_error *error)
{
    bt_count *total = bt_count_new();
    if (!total)
        return bt_fail(error, BT_OUT_OF_MEMORY, "out of memory");
    bt_status status = bt_queens_count(board, NULL, NULL, total, error);
    char *digits = status == BT_OK ? bt_count_to_text(total) : NULL;
    if (digits)
        printf("%s solutions\n", digits);
    free(digits);
    bt_count_free(total);
    return status;
}

static bt_status print_first(const bt_queens *board, bt_error *error)
{
    bt_problem problem = bt_queens_problem(board);
    bt_search *search;
    bt_status status = bt_search_new(&problem, &search, error);
    if (status == BT_OK)
        status = bt_search_next(search, error);
    if (status == BT_OK) {
        size_t rows;
        const bt_choice *columns = bt_search_stack(search, &rows);
        for (size_t row = 0; row < rows; row++)
            printf("%d%c", (int)columns[row], row + 1 < rows ? ' ' : '\n');
    }
    bt_search_free(search);
    return status;
}

int main(void)
{
    bt_error error = {"there is no solution"};
    bt_queens *board;
    bool done = bt_queens_new(12, &board, &error) == BT_OK &&
                bt_queens_give(board, 1, 1, &error) == BT_OK &&
                print_count(board, &error) == BT_OK && print_first(board, &error) == BT_OK;
    if (!done)
        fprintf(stderr, "%s\n", error.message);
    bt_queens_free(board);
    return !done;
}
