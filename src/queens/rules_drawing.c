/* What the views are told of a placement: its picture, and why a square is rejected. */
#include "queens/rules_drawing.h"

#include "base/fail.h"
#include "queens/placement.h"

typedef struct square {
    int row, column;
} square;

static int queen_column(const bt_placement *self, int row)
{
    if (self->board->given[row])
        return self->board->given[row] - 1;
    for (int column = 0; row < self->filled && column < self->board->size; column++)
        if (self->lines.owners[column] == row + 1)
            return column;
    return -1;
}

/* The queen that attacks a square of the next row; the square itself if none does. */
static square attacker_of(const bt_placement *self, int column)
{
    int row = bt_placement_attacker(self, self->filled, column) - 1;
    return row < 0 ? (square){self->filled, column} : (square){row, queen_column(self, row)};
}

void bt_placement_object(void *state, bt_choice choice, char *text)
{
    const bt_placement *self = state;
    square tried = {self->filled, (int)choice - 1}, queen = attacker_of(self, tried.column);
    if (queen.row != tried.row)
        snprintf(text, BT_TEXT_SIZE, "the %squeen in row %d attacks it along a %s",
                 self->board->given[queen.row] ? "given " : "", queen.row + 1,
                 queen.column == tried.column ? "column" : "diagonal");
    else if (queen.column != tried.column)
        snprintf(text, BT_TEXT_SIZE, "this row has a given queen elsewhere");
    else
        snprintf(text, BT_TEXT_SIZE, "that square is blocked");
}

static bt_cell cell_at(const bt_placement *self, square at, bool queen)
{
    bt_cell cell = {.marks = (at.row + at.column) % 2 ? BT_MARK_DARK : 0};
    if (bt_queens_blocked(self->board, at.row + 1, at.column + 1))
        cell.marks |= BT_MARK_BLOCKED;
    if (queen)
        return (bt_cell){.text = "Q",
                         .piece = BT_PIECE_QUEEN,
                         .player = self->board->given[at.row] ? 1 : 0,
                         .tint = 0,
                         .marks = cell.marks};
    if (at.row >= self->filled && bt_placement_attacker(self, at.row, at.column))
        cell.marks |= BT_MARK_ATTACKED;
    return cell;
}

static void put(bt_drawing *drawing, square at, bt_cell cell, unsigned marks)
{
    cell.marks |= marks;
    bt_drawing_put(drawing, (size_t)at.row + 1, (size_t)at.column + 1, cell);
}

static int towards(int from, int to)
{
    return from + (to > from) - (to < from);
}

static void draw_conflict(const bt_placement *self, int column, bt_drawing *drawing)
{
    square tried = {self->filled, column}, at = attacker_of(self, column);
    while (at.row != tried.row || at.column != tried.column) {
        put(drawing, at, cell_at(self, at, queen_column(self, at.row) == at.column),
            BT_MARK_CONFLICT);
        at = (square){towards(at.row, tried.row), towards(at.column, tried.column)};
    }
    put(drawing, tried, cell_at(self, tried, true), BT_MARK_REJECTED);
}

bt_status bt_placement_draw(void *state, const bt_choice *rejected, bt_drawing *drawing,
                            bt_error *error)
{
    const bt_placement *self = state;
    int size = self->board->size;
    bt_drawing_grid(drawing, (size_t)size, (size_t)size);
    BT_TRY(bt_drawing_status(drawing, error));
    bt_drawing_number_rows(drawing, 1, 1);
    bt_drawing_number_columns(drawing, 1, 1);
    for (square at = {0}; at.row < size; at.row++) {
        int queen = queen_column(self, at.row);
        for (at.column = 0; at.column < size; at.column++)
            put(drawing, at, cell_at(self, at, at.column == queen), 0);
    }
    if (rejected)
        draw_conflict(self, (int)*rejected - 1, drawing);
    return BT_OK;
}
