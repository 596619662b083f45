/* Reads a board that is drawn as a grid. The work is to find the square among labels and a
 * spreadsheet's padding.
 *
 * A grid that marks its free squares has no meaningful gap. In one that leaves them empty, a row
 * of gaps may be a row of the board or padding, and is dropped only where that cannot be in
 * doubt. */
#include "queens/read/forms.h"

#include "base/array.h"

#include <assert.h>
#include <stdlib.h>

/* Rows first..end-1 of the records, from column `left` on. */
typedef struct window {
    const bt_record *rows;
    size_t first, end, left;
    bool marked; /* free squares are marked, so rows of gaps do not count */
} window;

static size_t leading_gaps(const bt_record *row)
{
    size_t count = 0;
    while (count < row->length && row->cells[count] == BT_CELL_GAP)
        count++;
    return count;
}

static size_t solid_end(const bt_record *row)
{
    size_t end = row->length;
    while (end && row->cells[end - 1] == BT_CELL_GAP)
        end--;
    return end;
}

/* 1 2 3 ... or 0 1 2 ..., over the columns. */
static bool is_header(const bt_record *row)
{
    size_t first = leading_gaps(row), end = solid_end(row);
    if (end < first + 3 || row->cells[first] < 0 || row->cells[first] > 1)
        return false;
    for (size_t at = first + 1; at < end; at++)
        if (row->cells[at] != row->cells[at - 1] + 1)
            return false;
    return true;
}

/* Whether the first column counts the rows: up from 0 or 1, or down to 1 as on a chessboard. */
static bool has_row_labels(const window *view)
{
    int32_t count = 0, start = 0, step = 0, last = 0;
    for (size_t at = view->first; at < view->end; at++) {
        if (bt_record_is_gaps(&view->rows[at]))
            continue;
        int32_t label = view->rows[at].cells[0];
        if (count == 0)
            start = label;
        step = start > 1 ? -1 : 1;
        if (label < 0 || label != start + step * count++ || view->rows[at].runs)
            return false;
        last = label;
    }
    return count >= 3 && (step > 0 || last == 1);
}

static window without_labels(const bt_record *rows, size_t count)
{
    window view = {.rows = rows, .end = count};
    size_t top = 0;
    while (top < count && bt_record_is_gaps(&rows[top]))
        top++;
    if (top + 1 < count && is_header(&rows[top]))
        view.first = top + 1;
    view.left = has_row_labels(&view);
    return view;
}

static size_t count_cells(const window *view, int32_t low, int32_t high)
{
    size_t count = 0;
    for (size_t at = view->first; at < view->end; at++) {
        const bt_record *row = &view->rows[at];
        count += bt_record_count(row, low, high);
        count -= view->left && row->length && row->cells[0] >= low && row->cells[0] <= high;
    }
    return count;
}

static bool fits(const bt_lookahead *input, size_t count)
{
    assert(count > 0 && count <= input->length);
    const bt_record *rows = input->records;
    window view = without_labels(rows, count);
    if (count_cells(&view, BT_CELL_BLOCKED, BT_CELL_QUEEN))
        return true;
    size_t solid = 0;
    for (size_t at = 0; at < count; at++)
        solid += rows[at].runs > 1 ? 2 : !bt_record_is_gaps(&rows[at]);
    bool marks = count_cells(&view, BT_CELL_FREE, 0);
    /* A few stray numbers among many 0s and 1s are slips in a grid, to be named as such. */
    bool binary = count_cells(&view, 2, INT32_MAX) <= (solid > 3 && solid == rows->length);
    if (input->format.from_zero && count_cells(&view, BT_CELL_MINUS_ONE, BT_CELL_MINUS_ONE))
        return false;
    return binary && (solid > 1 || (count > 1 && !marks));
}

static bool counts(const window *view, size_t at)
{
    return !view->marked || !bt_record_is_gaps(&view->rows[at]);
}

static size_t height_of(const window *view)
{
    size_t height = 0;
    for (size_t at = view->first; at < view->end; at++)
        height += counts(view, at);
    return height;
}

static size_t row_start(const window *view, const bt_record *row)
{
    return view->marked && !view->left ? leading_gaps(row) : view->left;
}

static size_t row_width(const window *view, const bt_record *row)
{
    size_t end = view->marked ? solid_end(row) : row->length;
    return end - bt_min(end, row_start(view, row));
}

static bool marks_free_squares(const window *view)
{
    for (size_t at = view->first; at < view->end; at++) {
        const bt_record *row = &view->rows[at];
        size_t end = solid_end(row), outer = row->length - end + leading_gaps(row);
        if (end && bt_record_count(row, BT_CELL_GAP, BT_CELL_GAP) > outer)
            return false;
    }
    return count_cells(view, BT_CELL_FREE, BT_CELL_FREE) || count_cells(view, 0, 0);
}

static const bt_record *first_solid(const window *view)
{
    for (size_t at = view->first; at < view->end; at++)
        if (!bt_record_is_gaps(&view->rows[at]))
            return &view->rows[at];
    return &view->rows[view->first];
}

/* Drops the rows of gaps that make a grid too tall, if there is only one way to. */
static void drop_padding(window *view, size_t width)
{
    size_t above = 0, below = 0, height = view->end - view->first;
    while (above < height && bt_record_is_gaps(&view->rows[view->first + above]))
        above++;
    while (above + below < height && bt_record_is_gaps(&view->rows[view->end - 1 - below]))
        below++;
    if (height <= width || above + below < height - width)
        return;
    size_t extra = height - width;
    if (above && below && above + below != extra)
        return;
    view->first += bt_min(above, extra);
    view->end = view->first + width;
}

/* A separator after every row adds a column of gaps. A full board leaves no doubt of that. */
static bool has_spare_column(const window *view, size_t width)
{
    for (size_t at = view->first; at < view->end; at++) {
        const bt_record *row = &view->rows[at];
        if (solid_end(row) == row->length || bt_record_is_gaps(row))
            return false;
    }
    return !view->marked && view->end - view->first + 1 == width;
}

/* A full board that starts at a spreadsheet's B2 looks just like a larger one with a row to go. */
static bool may_have_margin(const window *view)
{
    for (size_t at = view->first; at < view->end; at++) {
        const bt_record *row = &view->rows[at];
        if (!leading_gaps(row) || bt_record_is_gaps(row) != (at == view->first))
            return false;
    }
    return view->end - view->first > 4 &&
           count_cells(view, BT_CELL_QUEEN, BT_CELL_QUEEN) + count_cells(view, 1, 1) + 1 ==
               view->end - view->first;
}

static bt_status check_shape(const window *view, size_t width, const bt_text *text, bt_error *error)
{
    const bt_record *model = first_solid(view);
    if (width > BT_QUEENS_SEARCH_MAX)
        return bt_text_fail(text, model->line, error,
                            "a grid has at most %d columns, not %zu; write a row of columns",
                            BT_QUEENS_SEARCH_MAX, width);
    for (size_t at = view->first; at < view->end; at++)
        if (counts(view, at) && row_width(view, &view->rows[at]) != width)
            return bt_text_fail(text, view->rows[at].line, error,
                                "this row has %zu cells, but the one on line %zu has %zu; give "
                                "every row the same number",
                                row_width(view, &view->rows[at]), (size_t)model->line, width);
    size_t height = height_of(view);
    if (height == width && !view->marked && may_have_margin(view))
        return bt_text_fail(text, view->rows[view->first].line, error,
                            "the empty first row and column could be a margin; remove them, or "
                            "write . on every free square");
    if (height == width || has_spare_column(view, width))
        return BT_OK;
    return bt_text_fail(text, view->rows[view->end - 1].line, error,
                        "the grid has %zu columns but %s%zu row%s; make it square, with . on every "
                        "free square and no separator after the last",
                        width, height > width ? "at least " : "", height, height == 1 ? "" : "s");
}

static bt_status find_square(window *view, const bt_text *text, bt_error *error)
{
    size_t width = row_width(view, first_solid(view));
    if (!view->marked)
        drop_padding(view, width);
    return check_shape(view, width, text, error);
}

/* The cells of one row of the square. */
typedef struct rank {
    const int32_t *cells;
    uint64_t line;
} rank;

/* With just two marks, of which one occurs once in each row, that one is the queen. */
static bool find_marks(const rank *ranks, int size, int32_t *queen)
{
    bt_marks all = {0};
    for (int row = 0; row < size; row++) {
        bt_marks marks = {0};
        for (int column = 0; column < size; column++) {
            bt_marks_add(&marks, ranks[row].cells[column]);
            bt_marks_add(&all, ranks[row].cells[column]);
        }
        int single = bt_marks_single(&marks);
        if (single < 0 || all.others || (row && marks.cells[single] != *queen))
            return false;
        *queen = marks.cells[single];
    }
    return true;
}

static bt_status fill(bt_queens *board, const rank *ranks, int size, const int32_t *queen,
                      const bt_text *text, bt_error *error)
{
    for (int at = 0; at < size * size; at++) {
        int row = at / size, column = at % size;
        assert(ranks[row].cells);
        int32_t cell = ranks[row].cells[column];
        if (queen)
            cell = cell == *queen;
        if (cell > 1)
            return bt_text_fail(text, ranks[row].line, error,
                                "%d is not a cell of a grid; write Q or 1 for a queen, . or 0 for "
                                "a free square, and # for a blocked one",
                                cell);
        if (cell == 1 || cell == BT_CELL_QUEEN)
            BT_TRY(bt_queens_give(board, row + 1, column + 1, error));
        if (cell == BT_CELL_BLOCKED)
            BT_TRY(bt_queens_block(board, row + 1, column + 1, error));
    }
    return BT_OK;
}

/* A list of strings, or a FEN, is a whole grid in one record. */
static bt_status find_ranks(const bt_record *rows, size_t count, const bt_text *text, rank *ranks,
                            int *size, bt_error *error)
{
    if (count == 1 && rows->runs > 1) {
        assert(rows->length == rows->runs * rows->runs);
        for (; (size_t)*size < rows->runs; ++*size)
            ranks[*size] = (rank){rows->cells + (size_t)*size * rows->runs, rows->line};
        return BT_OK;
    }
    window view = without_labels(rows, count), with_gaps = view;
    view.marked = marks_free_squares(&view);
    bt_status status = find_square(&view, text, error);
    if (status != BT_OK && find_square(&with_gaps, text, NULL) != BT_OK)
        return status;
    if (status != BT_OK) /* marks, and an empty cell at an edge as well */
        view = with_gaps;
    for (size_t at = view.first; at < view.end; at++)
        if (counts(&view, at))
            ranks[(*size)++] = (rank){rows[at].cells + row_start(&view, &rows[at]), rows[at].line};
    return BT_OK;
}

static bt_status read(bt_lookahead *input, size_t count, bt_queens **board, bt_error *error)
{
    const bt_text *text = &input->scanner.text;
    rank *ranks = calloc(bt_max(count, input->records->runs), sizeof *ranks);
    int size = 0;
    int32_t queen = 0;
    if (!ranks)
        return bt_fail_memory(error);
    bt_status status = find_ranks(input->records, count, text, ranks, &size, error);
    bool strange = bt_record_refuse_unknown_words(input->records, count, text, error) != BT_OK;
    if (strange && (status != BT_OK || !find_marks(ranks, size, &queen)))
        status = BT_BAD_INPUT;
    if (status == BT_OK && (status = bt_queens_new(size, board, error)) == BT_OK)
        status = fill(*board, ranks, size, strange ? &queen : NULL, text, error);
    free(ranks);
    bt_lookahead_drop(input, status == BT_OK ? count : 0);
    return status;
}

const bt_board_form bt_form_grid = {fits, read};
