/* Turns the marks of a drawing's cells into style names and plain characters, and writes a drawing
 * as plain text. */
#include "view/model/cell_style.h"

#include "base/array.h"
#include "base/character.h"

#include <assert.h>
#include <string.h>

static const struct {
    const char *name, *plain;
} PIECES[] = {{"", ""},      {"queen", "Q"}, {"cross", "x"}, {"ring", "o"},
              {"disc", "@"}, {"right", ">"}, {"down", "v"},  {"up", "^"}};

static const char *ground_of(bt_cell cell)
{
    static const char *const TINTS[BT_TINTS] = {"tint1", "tint2",  "tint3",  "tint4",
                                                "tint5", "tint6",  "tint7",  "tint8",
                                                "tint9", "tint10", "tint11", "tint12"};
    if (cell.marks & (BT_MARK_REJECTED | BT_MARK_CONFLICT))
        return "conflict";
    if (cell.marks & BT_MARK_BLOCKED)
        return "blocked";
    if (cell.marks & BT_MARK_OUTSIDE)
        return "outside";
    return cell.tint ? TINTS[cell.tint - 1] : cell.marks & BT_MARK_DARK ? "dark" : "light";
}

bt_cell_style bt_cell_style_of(bt_cell cell)
{
    assert((size_t)cell.piece < BT_LENGTH(PIECES));
    static const char *const INKS[] = {"ink", "first", "second"};
    return (bt_cell_style){ground_of(cell),
                           cell.marks & BT_MARK_REJECTED ? "refused" : INKS[cell.player],
                           PIECES[cell.piece].name};
}

const char *bt_cell_style_plain(bt_cell cell)
{
    if (*cell.text || cell.piece)
        return *cell.text ? cell.text : PIECES[cell.piece].plain;
    return cell.marks & BT_MARK_BLOCKED ? "#" : cell.marks & BT_MARK_OUTSIDE ? " " : ".";
}

bool bt_cell_style_is_fresh(const bt_drawing *drawing, const bt_drawing *earlier, size_t row,
                            size_t column)
{
    bt_cell now = bt_drawing_cell(drawing, row, column),
            was = bt_drawing_cell(earlier, row, column);
    bool keeps_tint = now.tint && !now.piece && *was.text; /* its colour says more than that */
    return !keeps_tint && bt_drawing_rows(earlier) && !bt_drawing_is_lines(drawing) &&
           (now.piece || *now.text) && (now.piece != was.piece || strcmp(now.text, was.text) != 0);
}

size_t bt_cell_style_cell_width(const bt_drawing *drawing)
{
    size_t width = 1;
    for (size_t row = 1; row <= bt_drawing_rows(drawing); row++)
        for (size_t column = 1; column <= bt_drawing_columns(drawing); column++)
            width = bt_max(width, bt_text_width(bt_drawing_cell(drawing, row, column).text));
    return width;
}

size_t bt_cell_style_row_label_width(const bt_drawing *drawing)
{
    size_t width = 0;
    for (size_t row = 1; row <= bt_drawing_rows(drawing); row++)
        width = bt_max(width, bt_text_width(bt_drawing_cell(drawing, row, 0).text));
    return width;
}

size_t bt_cell_style_column_label_width(const bt_drawing *drawing)
{
    size_t width = 0;
    for (size_t column = 1; column <= bt_drawing_columns(drawing); column++)
        width = bt_max(width, bt_text_width(bt_drawing_cell(drawing, 0, column).text));
    return width;
}

/* Spaces are held back until something follows them, so that no line ends in one. */
static void write_row(FILE *file, const bt_drawing *drawing, size_t row, bt_plain_style style,
                      size_t margin, size_t width)
{
    size_t spaces = 0;
    for (size_t column = !margin; column <= bt_drawing_columns(drawing); column++) {
        bt_cell cell = bt_drawing_cell(drawing, row, column);
        const char *text = row && column && width ? bt_cell_style_plain(cell) : cell.text;
        text += strcmp(text, " ") == 0;
        size_t room = column ? width : margin;
        spaces += room - bt_min(room, bt_text_width(text));
        if (*text) {
            fprintf(file, "%*s", (int)spaces, "");
            style.escape(file, text);
            spaces = 0;
        }
        spaces++;
    }
    fputs(style.line_end, file);
}

void bt_drawing_write_plain(FILE *file, const bt_drawing *drawing, bt_plain_style style)
{
    size_t margin = style.labels ? bt_cell_style_row_label_width(drawing) : 0;
    size_t heading = style.labels ? bt_cell_style_column_label_width(drawing) : 0;
    size_t width =
        bt_drawing_is_lines(drawing) ? 0 : bt_max(bt_cell_style_cell_width(drawing), heading);
    for (size_t row = !heading; row <= bt_drawing_rows(drawing); row++)
        write_row(file, drawing, row, style, margin, width);
}
