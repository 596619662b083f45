/* Builds the residual board: the rows, columns and squares that the given queens leave open.
 * Only the diagonals that have an open square get a number, so a huge board with few open rows
 * makes a small one. */
#include "queens/csp/residual.h"

#include "base/array.h"

#include <assert.h>
#include <stdlib.h>

/* In the numbers of the board's diagonals, which are one more than the residual board's. */
#define TAKEN UINT32_MAX

/* The most that a square can take: its diagonals, two crossings and two bits. A row of the board
 * has four diagonals' numbers and a mark. */
enum { SQUARE_BYTES = 25, ROW_BYTES = 17 };

/* A large residual board takes a second or more to make. */
static bt_status poll_at(size_t row, const bt_settings *settings, bt_error *error)
{
    return row % 64 == 63 ? bt_settings_poll(settings, error) : BT_OK;
}

static void list_open_lines(bt_residual *residual, uint32_t *numbers, uint8_t *filled)
{
    const bt_queens *board = residual->board;
    size_t size = (size_t)board->size, rows = 0, columns = 0;
    for (size_t row = 0; row < size; row++) {
        size_t column = (size_t)board->given[row] - 1;
        if (!board->given[row]) {
            residual->rows[rows++] = (int32_t)row;
            continue;
        }
        filled[column] = 1;
        numbers[row + column] = numbers[3 * size + row - column] = TAKEN;
    }
    for (size_t column = 0; column < size; column++)
        if (!filled[column])
            residual->columns[columns++] = (int32_t)column;
    assert(rows == residual->size && columns == residual->size);
}

static void try_square(bt_residual *residual, uint32_t *numbers, size_t row, size_t column)
{
    int y = residual->rows[row], x = residual->columns[column];
    uint32_t *both[] = {&numbers[y + x], &numbers[3 * residual->board->size + y - x]};
    if (*both[0] == TAKEN || *both[1] == TAKEN ||
        (residual->board->blocked && bt_queens_blocked(residual->board, y + 1, x + 1)))
        return;
    residual->lines[row * residual->words + column / 64] |= UINT64_C(1) << column % 64;
    residual->lines[(residual->size + column) * residual->words + row / 64] |= UINT64_C(1)
                                                                               << row % 64;
    residual->square_count++;
    for (int i = 0; i < 2; i++) {
        *both[i] = *both[i] ? *both[i] : (uint32_t)++residual->diagonal_count;
        residual->diagonals[row * residual->size + column][i] = *both[i] - 1;
    }
}

static bt_status find_squares(bt_residual *residual, const bt_settings *settings, bt_error *error)
{
    uint32_t *numbers = calloc(4 * (size_t)residual->board->size + 1, sizeof *numbers);
    uint8_t *filled = calloc((size_t)residual->board->size + 1, 1);
    bt_status status = numbers && filled ? BT_OK : bt_fail_memory(error);
    if (status == BT_OK)
        list_open_lines(residual, numbers, filled);
    for (size_t row = 0; status == BT_OK && row < residual->size;
         status = poll_at(row++, settings, error))
        for (size_t column = 0; column < residual->size; column++)
            try_square(residual, numbers, row, column);
    free(numbers);
    free(filled);
    return status;
}

/* A counting sort, in two passes. Each start runs down from the end of its list to the beginning.
 */
static bt_status sort_crossings(bt_residual *residual, bool placing, const bt_settings *settings,
                                bt_error *error)
{
    for (size_t row = 0; row < residual->size; row++) {
        BT_TRY(poll_at(row, settings, error));
        for (size_t column = 0; column < residual->size; column++) {
            const uint32_t *both = residual->diagonals[row * residual->size + column];
            bool open = residual->lines[row * residual->words + column / 64] >> column % 64 & 1;
            for (int i = 0; open && i < 2; i++)
                if (placing)
                    residual->crossings[--residual->starts[both[i]]] =
                        (bt_crossing){(uint16_t)row, (uint16_t)column, both[!i]};
                else
                    residual->starts[both[i]]++;
        }
    }
    for (size_t i = 0; !placing && i < residual->diagonal_count; i++)
        residual->starts[i + 1] += residual->starts[i];
    assert(residual->starts[residual->diagonal_count] == 2 * residual->square_count);
    assert(!placing || residual->starts[0] == 0);
    return BT_OK;
}

bt_status bt_residual_open(bt_residual *residual, const bt_queens *board,
                           const bt_settings *settings, bt_error *error)
{
    size_t size = (size_t)(board->size - board->queens);
    size_t bytes = SQUARE_BYTES * size * size + ROW_BYTES * (size_t)board->size +
                   sizeof(uint32_t) * bt_min(2 * size * size, 4 * (size_t)board->size);
    *residual = (bt_residual){
        .board = board, .size = size, .words = size / 64 + (size % 64 || !size), .bytes = bytes};
    if (bytes > bt_settings_memory(settings) || size > BT_RESIDUAL_MAX)
        return bt_fail_budget(error, bytes);
    residual->rows = calloc(size + 1, sizeof *residual->rows);
    residual->columns = calloc(size + 1, sizeof *residual->columns);
    residual->lines = calloc(2 * size * residual->words + 1, sizeof *residual->lines);
    residual->diagonals = calloc(size * size + 1, sizeof *residual->diagonals);
    if (!residual->rows || !residual->columns || !residual->lines || !residual->diagonals)
        return bt_fail_memory(error);
    BT_TRY(find_squares(residual, settings, error));
    residual->starts = calloc(residual->diagonal_count + 1, sizeof *residual->starts);
    residual->crossings = calloc(2 * residual->square_count + 1, sizeof *residual->crossings);
    if (!residual->starts || !residual->crossings)
        return bt_fail_memory(error);
    BT_TRY(sort_crossings(residual, false, settings, error));
    return sort_crossings(residual, true, settings, error);
}

void bt_residual_close(bt_residual *residual)
{
    free(residual->rows);
    free(residual->columns);
    free(residual->lines);
    free(residual->diagonals);
    free(residual->starts);
    free(residual->crossings);
}

void bt_residual_to_solution(const bt_residual *residual, const uint16_t *open_columns,
                             bt_choice *columns)
{
    for (int row = 0; row < residual->board->size; row++)
        columns[row] = residual->board->given[row];
    for (size_t row = 0; row < residual->size; row++)
        columns[residual->rows[row]] = residual->columns[open_columns[row]] + 1;
}
