/* Writes a drawing as a small board in SVG. It leaves out labels and attacked squares, which would
 * only blur it at that size. */
#include "view/export/board_svg.h"

#include "base/array.h"
#include "view/export/escape.h"

#include <string.h>

static size_t cell_width(const bt_drawing *drawing)
{
    size_t letters = bt_cell_style_cell_width(drawing);
    return bt_drawing_is_lines(drawing) ? 5 * letters + 4 : bt_max(10, 4 * letters + 2);
}

bt_board_size bt_board_svg_size(const bt_drawing *drawing)
{
    return (bt_board_size){cell_width(drawing) * bt_drawing_columns(drawing),
                           10 * bt_drawing_rows(drawing)};
}

/* Cells of one ground that come in a run share a path. Light ones need none. */
static void write_grounds(FILE *file, const bt_drawing *drawing, size_t width)
{
    const char *open = NULL;
    for (size_t row = 0; row < bt_drawing_rows(drawing); row++)
        for (size_t column = 0; column < bt_drawing_columns(drawing); column++) {
            const char *ground =
                bt_cell_style_of(bt_drawing_cell(drawing, row + 1, column + 1)).ground;
            if (strcmp(ground, "light") == 0)
                continue;
            if (ground != open)
                fprintf(file, "%s<path class=\"%s\" d=\"", open ? "\"/>" : "", ground);
            fprintf(file, "M%zu %zuh%zuv10h-%zuz", column * width, row * 10, width, width);
            open = ground;
        }
    fputs(open ? "\"/>" : "", file);
}

static void write_rules(FILE *file, const bt_drawing *drawing, size_t width)
{
    bt_board_size size = bt_board_svg_size(drawing);
    fputs("<path class=\"rules\" d=\"", file);
    for (size_t y = 10; y < size.height; y += 10)
        fprintf(file, "M0 %zuH%zu", y, size.width);
    for (size_t x = width; x < size.width; x += width)
        fprintf(file, "M%zu 0V%zu", x, size.height);
    fputs("\"/>", file);
}

static void write_content(FILE *file, bt_cell cell, size_t x, size_t y, size_t width, bool lines)
{
    bt_cell_style style = bt_cell_style_of(cell);
    if (cell.piece) {
        fprintf(file, "<use xlink:href=\"#%s\" class=\"%s\" x=\"%zu\" y=\"%zu\"/>", style.piece,
                style.ink, x + (width - 10) / 2, y);
    } else if (*cell.text) {
        fprintf(file, "<text class=\"%s %s\" x=\"%zu\" y=\"%zu.5\" xml:space=\"preserve\">",
                lines ? "line" : "letter", style.ink, lines ? 2 : x + width / 2, y + 7);
        bt_escape_markup(file, cell.text);
        fputs("</text>", file);
    }
}

void bt_board_svg_write(FILE *file, const bt_drawing *drawing, const bt_drawing *earlier)
{
    size_t width = cell_width(drawing);
    bt_board_size size = bt_board_svg_size(drawing);
    bool lines = bt_drawing_is_lines(drawing);
    fprintf(file, "<rect class=\"light\" width=\"%zu\" height=\"%zu\"/>", size.width, size.height);
    write_grounds(file, drawing, width);
    if (!lines)
        write_rules(file, drawing, width);
    for (size_t row = 0; row < bt_drawing_rows(drawing); row++)
        for (size_t column = 0; column < bt_drawing_columns(drawing); column++) {
            bt_cell cell = bt_drawing_cell(drawing, row + 1, column + 1);
            if (bt_cell_style_is_fresh(drawing, earlier, row + 1, column + 1) &&
                !(cell.marks & BT_MARK_REJECTED))
                fprintf(file, "<path class=\"fresh\" d=\"M%zu %zuh%zuv10h-%zuz\"/>", column * width,
                        row * 10, width, width);
            write_content(file, cell, column * width, row * 10, width, lines);
        }
}
