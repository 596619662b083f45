/* A board as a row of columns, such as `5 7 . 4`. Where it could mean two boards, it is refused. */
#include "queens/read/forms.h"

/* 57142863 can be a row of columns, but 12 is more likely a size and 1000 is not a placement. */
enum { COMPACT_MIN = 4, COMPACT_MAX = 9 };

void bt_row_join_digits(bt_record *row)
{
    if (row->number < 0)
        return;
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

bool bt_row_is_compact(const bt_record *row, int base)
{
    return row->length >= COMPACT_MIN && row->length <= COMPACT_MAX &&
           bt_record_count(row, base, (int32_t)row->length - 1 + base) == row->length;
}

static bt_status check_lone_number(const bt_record *row, const bt_text *text, int base,
                                   bt_error *error)
{
    bool lone = row->number >= 0 || (row->length == 1 && row->cells[0] > 1);
    if (!lone || (bt_row_is_compact(row, base) && (base || bt_record_count(row, 0, 0) == 1)))
        return BT_OK;
    return bt_text_fail(text, row->line, error,
                        "one number is not a placement; separate the columns, as in 2,4,1,3%s",
                        text->numbered ? ", or give an empty board's size in place of the file"
                                       : "");
}

bt_status bt_row_read(bt_record *row, const bt_text *text, const bt_queens_format *format,
                      bt_queens **board, bt_error *error)
{
    BT_TRY(check_lone_number(row, text, !format->from_zero, error));
    BT_TRY(settle_ends(row, text, !format->from_zero, error));
    BT_TRY(bt_queens_new((int64_t)row->length, board, error));
    return bt_row_give(row, text, format, *board, error);
}
