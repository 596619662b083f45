/* Reads a board that is given as a row of columns, such as `5 7 . 4`, on one line or down a
 * column. Where it could mean two boards, it is refused. */
#include "queens/read/forms.h"

#include "base/array.h"

#include <assert.h>
#include <stdlib.h>

/* 57142863 can be a row of columns, but 12 is more likely a size and 1000 is not a placement. */
enum { COMPACT_MIN = 4, COMPACT_MAX = 9 };

void bt_row_join_digits(bt_record *row)
{
    if (row->number < 0)
        return;
    assert(row->length > 0);
    row->cells[0] = row->number;
    row->length = 1;
    row->runs = 0;
}

static bt_status check_zeros(const bt_record *row, const bt_text *text,
                             const bt_queens_format *format, bt_error *error)
{
    if (format->from_zero || bt_record_count(row, 0, 0) != 1)
        return BT_OK;
    return bt_text_fail(text, row->line, error,
                        "a single 0 is ambiguous; add --base 0 if the columns count from 0, or "
                        "write . for an empty row");
}

static bt_status check_cell(const bt_record *row, size_t at, int base, const bt_text *text,
                            const bt_queens *board, bt_error *error)
{
    int32_t cell = row->cells[at];
    if (cell == BT_CELL_QUEEN || cell == BT_CELL_BLOCKED)
        return bt_text_fail(text, row->line, error,
                            "Q and # belong in a grid; in a row of columns write numbers, and . "
                            "for an empty row");
    if (cell >= base && cell - base >= board->size)
        return bt_text_fail(text, row->line, error,
                            "column %d (row %zu) is off a board of %d rows; use columns %d to %d, "
                            "and write . for each empty row",
                            cell, at + 1, board->size, base, board->size - 1 + base);
    return BT_OK;
}

bt_status bt_row_give(bt_record *row, const bt_text *text, const bt_queens_format *format,
                      bt_queens *board, bt_error *error)
{
    for (size_t at = 0; format->from_zero && at < row->length; at++)
        row->cells[at] = row->cells[at] == BT_CELL_MINUS_ONE ? BT_CELL_FREE : row->cells[at];
    BT_TRY(bt_record_refuse_unknown_words(
        row, bt_record_count(row, INT32_MIN, BT_CELL_MINUS_ONE) > 0, text, error));
    while (row->length > (size_t)board->size && row->cells[row->length - 1] == BT_CELL_GAP)
        row->length--;
    if (row->length > (size_t)board->size)
        return bt_text_fail(text, row->line, error, "%zu rows are given, but the board has only %d",
                            row->length, board->size);
    BT_TRY(check_zeros(row, text, format, error));
    int base = !format->from_zero;
    for (size_t at = 0; at < row->length; at++)
        BT_TRY(check_cell(row, at, base, text, board, error));
    for (size_t at = 0; at < row->length; at++)
        if (row->cells[at] >= base)
            BT_TRY(bt_queens_give(board, (int64_t)at + 1, row->cells[at] - base + 1, error));
    return BT_OK;
}

/* Empty cells at the ends are empty rows, unless the rest makes a board without them. Then one
 * trailing separator is a stray, and anything more could be a spreadsheet's padding. */
static bt_status settle_ends(bt_record *row, const bt_text *text, int base, bt_error *error)
{
    size_t first = 0, end = row->length;
    assert(row->cells || !end);
    while (end && row->cells[end - 1] == BT_CELL_GAP)
        end--;
    while (first < end && row->cells[first] == BT_CELL_GAP)
        first++;
    size_t inner = end - first, outer = row->length - inner;
    if (!outer || inner < 2 || bt_record_count(row, BT_CELL_GAP, BT_CELL_GAP) > outer ||
        bt_record_count(row, (int32_t)inner + base, INT32_MAX))
        return BT_OK;
    if (first || outer > 1)
        return bt_text_fail(text, row->line, error,
                            "the empty cells at the ends could be empty rows or padding; write . "
                            "in each empty row, or remove them");
    row->length--;
    return BT_OK;
}

/* Whether a run of digits is a whole placement. */
static bool is_compact(const bt_record *row, int base)
{
    return row->length >= COMPACT_MIN && row->length <= COMPACT_MAX &&
           bt_record_count(row, base, (int32_t)row->length - 1 + base) == row->length;
}

static bt_status check_lone_number(const bt_record *row, const bt_text *text, int base,
                                   bt_error *error)
{
    bool lone = row->number >= 0 || (row->length == 1 && row->cells[0] > 1);
    if (!lone || (is_compact(row, base) && (base || bt_record_count(row, 0, 0) == 1)))
        return BT_OK;
    return bt_text_fail(text, row->line, error,
                        "one number is not a placement; separate the columns, as in 2,4,1,3%s",
                        text->numbered ? ", or give an empty board's size in place of the file"
                                       : "");
}

static bt_status read_record(bt_record *row, const bt_text *text, const bt_queens_format *format,
                             bt_queens **board, bt_error *error)
{
    BT_TRY(check_lone_number(row, text, !format->from_zero, error));
    BT_TRY(settle_ends(row, text, !format->from_zero, error));
    BT_TRY(bt_queens_new((int64_t)row->length, board, error));
    return bt_row_give(row, text, format, *board, error);
}

static bt_status read_row(bt_lookahead *input, size_t count, bt_queens **board, bt_error *error)
{
    (void)count;
    bt_status status =
        read_record(input->records, &input->scanner.text, &input->format, board, error);
    bt_lookahead_drop(input, 1);
    return status;
}

const bt_board_form bt_form_row = {.read = read_row};

/* --- One cell a line, as a spreadsheet's column is saved --- */

/* Rows of 0s and 1s are a grid instead. */
static bool fits_column(const bt_lookahead *input, size_t count)
{
    bool plain_cell = false;
    for (const bt_record *row = input->records; row < input->records + count; row++) {
        if ((row->length > 1 && row->number < 0) ||
            bt_record_count(row, BT_CELL_BLOCKED, BT_CELL_QUEEN))
            return false;
        plain_cell |= row->length == 1 || bt_record_count(row, 2, 9);
    }
    return count > 1 && plain_cell && !is_compact(input->records, 1);
}

static bt_status collect_column(bt_lookahead *input, bt_record *column, bt_error *error)
{
    const bt_text *text = &input->scanner.text;
    bt_status status;
    for (; (status = bt_lookahead_peek(input, 0, error)) == BT_OK; bt_lookahead_drop(input, 1)) {
        bt_record *row = input->records;
        bt_row_join_digits(row);
        int32_t cell = row->length ? row->cells[0] : BT_CELL_FREE;
        BT_TRY(bt_record_refuse_unknown_words(
            row, cell != BT_CELL_MINUS_ONE || !input->format.from_zero, text, error));
        if (row->length > 1 || column->length == BT_QUEENS_MAX)
            return bt_text_fail(text, row->line, error,
                                "the lines above hold one column each; do the same here, for at "
                                "most %d rows",
                                BT_QUEENS_MAX);
        if (row->after_blank && column->length)
            return bt_text_fail(text, row->line - 1, error,
                                "with one column a line, a gap could be an empty row; write . "
                                "there, or remove the line");
        BT_TRY(BT_RESERVE(column->cells, column->capacity, column->length + 1, error));
        column->cells[column->length++] = cell;
    }
    return status == BT_END ? BT_OK : status;
}

static bt_status read_column(bt_lookahead *input, size_t count, bt_queens **board, bt_error *error)
{
    (void)count;
    bt_record column = {.line = input->records->line, .number = -1};
    bt_status status = collect_column(input, &column, error);
    if (status == BT_OK && column.cells)
        status = read_record(&column, &input->scanner.text, &input->format, board, error);
    free(column.cells);
    return status;
}

const bt_board_form bt_form_column = {fits_column, read_column};
