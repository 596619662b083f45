/* Paints a drawing on the terminal as a grid of cells. Every mark shows in the characters as well
 * as in the colours: x is attacked, * the line of a conflict, <Q> its cause and (Q) the try that
 * failed. */
#include "cli/terminal/screen_board.h"

#include "base/array.h"
#include "base/character.h"
#include "view/export/escape.h"
#include "view/model/cell_style.h"

#include <assert.h>

typedef struct plan {
    screen *surface;
    const bt_drawing *drawing, *earlier;
    int margin, heading; /* the room for labels */
    int height, width;   /* of a cell */
    area cells;          /* the part shown, counted from 1 */
} plan;

static int least(int a, int b)
{
    return a < b ? a : b;
}

static pen pen_of(const plan *self, bt_cell cell, bool fresh)
{
    static const short TINTS[BT_TINTS] = {217, 153, 157, 229, 183, 216,
                                          159, 218, 187, 147, 252, 150};
    static const short INKS[] = {16, 25, 124};
    if (!self->surface->colour)
        return (pen){cell.marks & BT_MARK_REJECTED ? A_REVERSE
                     : cell.piece || *cell.text    ? A_BOLD
                                                   : A_NORMAL,
                     -1, -1};
    if (cell.marks & BT_MARK_REJECTED)
        return (pen){A_BOLD, 231, 160};
    pen style = {A_BOLD, INKS[cell.player], 230};
    if (!cell.piece && !*cell.text)
        style =
            (pen){A_NORMAL, cell.marks & (BT_MARK_ATTACKED | BT_MARK_CONFLICT) ? 131 : 245, 230};
    if (cell.marks & BT_MARK_CONFLICT)
        style.ground = 217;
    else if (fresh)
        style.ground = 221;
    else if (cell.marks & (BT_MARK_BLOCKED | BT_MARK_OUTSIDE))
        style.ground = cell.marks & BT_MARK_BLOCKED ? 239 : 252;
    else if (cell.tint)
        style.ground = TINTS[cell.tint - 1];
    else if (cell.marks & BT_MARK_DARK)
        style.ground = 180;
    return style;
}

static const char *symbol_of(const plan *self, bt_cell cell)
{
    static const char *const PIECES[] = {"", "♛", "✕", "○", "●", "►", "▼", "▲"};
    bool unicode = self->surface->unicode, empty = !cell.piece && !*cell.text;
    if (cell.piece && unicode)
        return PIECES[cell.piece];
    if (!empty || cell.marks & BT_MARK_BLOCKED)
        return bt_cell_style_plain(cell);
    if (cell.marks & (BT_MARK_CONFLICT | BT_MARK_ATTACKED))
        return cell.marks & BT_MARK_CONFLICT ? "*" : unicode ? "×" : "x";
    return bt_cell_style_plain(cell);
}

static void write_centred(const plan *self, area room, pen style, const char *text)
{
    int indent = (room.columns - least(room.columns, (int)bt_text_width(text))) / 2;
    screen_write(self->surface,
                 (area){room.top + room.rows / 2, room.left + indent, 1, room.columns - indent},
                 style, text);
}

static void paint_cell(const plan *self, area room, size_t row, size_t column)
{
    bt_cell cell = bt_drawing_cell(self->drawing, row, column);
    if (!row || !column) {
        write_centred(self, room, FAINT_PEN, cell.text);
        return;
    }
    pen style =
        pen_of(self, cell, bt_cell_style_is_fresh(self->drawing, self->earlier, row, column));
    for (int y = 0; y < room.rows; y++)
        for (int x = 0; x < room.columns; x++)
            screen_write(self->surface, (area){room.top + y, room.left + x, 1, 1}, style, " ");
    const char *symbol = symbol_of(self, cell), *brackets = NULL;
    if (cell.marks & (BT_MARK_REJECTED | BT_MARK_CONFLICT) && (cell.piece || *cell.text))
        brackets = cell.marks & BT_MARK_REJECTED ? "()" : "<>";
    char text[BT_TEXT_SIZE];
    if (brackets && (int)bt_text_width(symbol) + 2 <= room.columns)
        snprintf(text, sizeof text, "%c%s%c", brackets[0], symbol, brackets[1]);
    else
        snprintf(text, sizeof text, "%s", symbol);
    write_centred(self, room, style, text);
}

/* The first of `shown` places among `all`, with `wanted` near their middle. */
static int window(int all, int shown, int wanted)
{
    assert(shown <= all);
    int first = least(wanted - shown / 2, all - shown + 1);
    return first < 1 ? 1 : first;
}

static void choose_cells(plan *self, area room)
{
    assert(self->height > 0 && self->width > 0);
    int rows = (int)bt_drawing_rows(self->drawing),
        columns = (int)bt_drawing_columns(self->drawing);
    self->cells = (area){1, 1, least(rows, (room.rows - self->heading) / self->height),
                         least(columns, (room.columns - self->margin) / self->width)};
    for (int row = 1; row <= rows; row++)
        for (int column = 1; column <= columns; column++)
            if (bt_cell_style_is_fresh(self->drawing, self->earlier, (size_t)row, (size_t)column) ||
                bt_drawing_cell(self->drawing, (size_t)row, (size_t)column).marks &
                    BT_MARK_REJECTED) {
                self->cells.top = window(rows, self->cells.rows, row);
                self->cells.left = window(columns, self->cells.columns, column);
            }
}

static void choose_size(plan *self, area room)
{
    static const int SIZES[][2] = {{3, 7}, {2, 5}, {1, 3}, {1, 2}};
    int letters = (int)bt_max(bt_cell_style_cell_width(self->drawing),
                              bt_cell_style_column_label_width(self->drawing));
    for (size_t i = 0; i < BT_LENGTH(SIZES); i++) {
        self->height = SIZES[i][0];
        self->width = letters + 1 > SIZES[i][1] ? least(letters + 1, 24) : SIZES[i][1];
        bool high = self->heading + self->height * (int)bt_drawing_rows(self->drawing) > room.rows;
        bool wide =
            self->margin + self->width * (int)bt_drawing_columns(self->drawing) > room.columns;
        if (!wide && (!high || self->height == 1))
            return;
    }
}

static int paint_lines(screen *surface, area room, const bt_drawing *drawing)
{
    for (int row = 0; row < least(room.rows, (int)bt_drawing_rows(drawing)); row++)
        screen_write(surface, (area){room.top + row, room.left, 1, room.columns}, PLAIN_PEN,
                     bt_drawing_cell(drawing, (size_t)row + 1, 1).text);
    return least(room.columns, (int)bt_cell_style_cell_width(drawing));
}

int screen_board(screen *surface, area room, const bt_drawing *drawing, const bt_drawing *earlier)
{
    if (bt_drawing_is_lines(drawing))
        return paint_lines(surface, room, drawing);
    int labels = least((int)bt_cell_style_row_label_width(drawing), 12);
    plan self = {.surface = surface,
                 .drawing = drawing,
                 .earlier = earlier,
                 .margin = labels + (labels > 0),
                 .heading = bt_cell_style_column_label_width(drawing) && room.rows > 1};
    choose_size(&self, room);
    choose_cells(&self, room);
    if (self.cells.rows < 1 || self.cells.columns < 1)
        return 0;
    for (int y = -self.heading; y < self.cells.rows; y++)
        for (int x = -1; x < self.cells.columns; x++)
            paint_cell(&self,
                       (area){y < 0 ? room.top : room.top + self.heading + y * self.height,
                              x < 0 ? room.left : room.left + self.margin + x * self.width,
                              y < 0 ? 1 : self.height, x < 0 ? labels : self.width},
                       y < 0 ? 0 : (size_t)(self.cells.top + y),
                       x < 0 ? 0 : (size_t)(self.cells.left + x));
    return self.margin + self.cells.columns * self.width;
}
