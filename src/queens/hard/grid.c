/* Only the diagonals that have an open square get a number, so a huge board with few open rows
 * makes a small grid. */
#include "queens/hard/grid.h"

#include "base/array.h"

#include <stdlib.h>

/* In the numbers of the board's diagonals, which are one more than the grid's. */
#define TAKEN UINT32_MAX

/* The most that a square can take: its diagonals, two crossings and two bits. A row of the board
 * has four diagonals' numbers and a mark. */
enum { SQUARE_BYTES = 25, ROW_BYTES = 17 };

/* A large grid takes a second or more to make. */
static bt_status poll_at(size_t row, const bt_settings *settings, bt_error *error)
{
    return row % 64 == 63 ? bt_settings_poll(settings, error) : BT_OK;
}

static void list_open_lines(bt_grid *grid, uint32_t *numbers, uint8_t *filled)
{
    const bt_queens *board = grid->board;
    size_t size = (size_t)board->size, rows = 0, columns = 0;
    for (size_t row = 0; row < size; row++) {
        size_t column = (size_t)board->given[row] - 1;
        if (!board->given[row]) {
            grid->rows[rows++] = (int32_t)row;
            continue;
        }
        filled[column] = 1;
        numbers[row + column] = numbers[3 * size + row - column] = TAKEN;
    }
    for (size_t column = 0; column < size; column++)
        if (!filled[column])
            grid->columns[columns++] = (int32_t)column;
}

static void try_square(bt_grid *grid, uint32_t *numbers, size_t row, size_t column)
{
    int y = grid->rows[row], x = grid->columns[column];
    uint32_t *both[] = {&numbers[y + x], &numbers[3 * grid->board->size + y - x]};
    if (*both[0] == TAKEN || *both[1] == TAKEN ||
        (grid->board->blocked && bt_queens_blocked(grid->board, y + 1, x + 1)))
        return;
    grid->lines[row * grid->words + column / 64] |= UINT64_C(1) << column % 64;
    grid->lines[(grid->size + column) * grid->words + row / 64] |= UINT64_C(1) << row % 64;
    grid->square_count++;
    for (int i = 0; i < 2; i++) {
        *both[i] = *both[i] ? *both[i] : (uint32_t)++grid->diagonal_count;
        grid->diagonals[row * grid->size + column][i] = *both[i] - 1;
    }
}

static bt_status find_squares(bt_grid *grid, const bt_settings *settings, bt_error *error)
{
    uint32_t *numbers = calloc(4 * (size_t)grid->board->size + 1, sizeof *numbers);
    uint8_t *filled = calloc((size_t)grid->board->size + 1, 1);
    bt_status status = numbers && filled ? BT_OK : bt_fail_memory(error);
    if (status == BT_OK)
        list_open_lines(grid, numbers, filled);
    for (size_t row = 0; status == BT_OK && row < grid->size;
         status = poll_at(row++, settings, error))
        for (size_t column = 0; column < grid->size; column++)
            try_square(grid, numbers, row, column);
    free(numbers);
    free(filled);
    return status;
}

/* A counting sort, in two passes. Each start runs down from the end of its list to the beginning.
 */
static bt_status sort_crossings(bt_grid *grid, bool placing, const bt_settings *settings,
                                bt_error *error)
{
    for (size_t row = 0; row < grid->size; row++) {
        BT_TRY(poll_at(row, settings, error));
        for (size_t column = 0; column < grid->size; column++) {
            const uint32_t *both = grid->diagonals[row * grid->size + column];
            bool open = grid->lines[row * grid->words + column / 64] >> column % 64 & 1;
            for (int i = 0; open && i < 2; i++)
                if (placing)
                    grid->crossings[--grid->starts[both[i]]] =
                        (bt_crossing){(uint16_t)row, (uint16_t)column, both[!i]};
                else
                    grid->starts[both[i]]++;
        }
    }
    for (size_t i = 0; !placing && i < grid->diagonal_count; i++)
        grid->starts[i + 1] += grid->starts[i];
    return BT_OK;
}

bt_status bt_grid_open(bt_grid *grid, const bt_queens *board, const bt_settings *settings,
                       bt_error *error)
{
    size_t size = (size_t)(board->size - board->queens);
    size_t bytes = SQUARE_BYTES * size * size + ROW_BYTES * (size_t)board->size +
                   sizeof(uint32_t) * bt_min(2 * size * size, 4 * (size_t)board->size);
    *grid = (bt_grid){board, size, .words = size / 64 + (size % 64 || !size), .bytes = bytes};
    if (bytes > bt_settings_memory(settings) || size > BT_GRID_MAX)
        return bt_fail_budget(error, bytes);
    grid->rows = calloc(size + 1, sizeof *grid->rows);
    grid->columns = calloc(size + 1, sizeof *grid->columns);
    grid->lines = calloc(2 * size * grid->words + 1, sizeof *grid->lines);
    grid->diagonals = calloc(size * size + 1, sizeof *grid->diagonals);
    if (!grid->rows || !grid->columns || !grid->lines || !grid->diagonals)
        return bt_fail_memory(error);
    BT_TRY(find_squares(grid, settings, error));
    grid->starts = calloc(grid->diagonal_count + 1, sizeof *grid->starts);
    grid->crossings = calloc(2 * grid->square_count + 1, sizeof *grid->crossings);
    if (!grid->starts || !grid->crossings)
        return bt_fail_memory(error);
    BT_TRY(sort_crossings(grid, false, settings, error));
    return sort_crossings(grid, true, settings, error);
}

void bt_grid_close(bt_grid *grid)
{
    free(grid->rows);
    free(grid->columns);
    free(grid->lines);
    free(grid->diagonals);
    free(grid->starts);
    free(grid->crossings);
}

void bt_grid_spell(const bt_grid *grid, const uint16_t *open_columns, bt_choice *columns)
{
    for (int row = 0; row < grid->board->size; row++)
        columns[row] = grid->board->given[row];
    for (size_t row = 0; row < grid->size; row++)
        columns[grid->rows[row]] = grid->columns[open_columns[row]] + 1;
}
