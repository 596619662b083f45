/* Writes figures that stand alone, for a slide, a paper or a notebook. */
#include "view/export/figure.h"

#include "base/array.h"
#include "base/character.h"
#include "base/fail.h"
#include "search/cost.h"
#include "view/export/assets.h"
#include "view/export/board_svg.h"
#include "view/export/escape.h"

enum { MARGIN = 12, LETTER = 7, LINE = 20 };

void bt_figure_begin(FILE *file, double width, double height, const char *title)
{
    fprintf(
        file,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" xmlns:xlink=\"http://www.w3.org/1999/xlink\" "
        "role=\"img\" width=\"%.0f\" height=\"%.0f\" viewBox=\"0 0 %.0f %.0f\">\n<title>",
        width, height, width, height);
    bt_escape_markup(file, title);
    fprintf(file, "</title>\n<style>\n%s</style>\n%s", bt_asset_figure_style, bt_asset_pieces);
    fputs("<rect class=\"paper\" width=\"100%\" height=\"100%\"/>\n", file);
}

void bt_figure_end(FILE *file)
{
    fputs("\n</svg>\n", file);
}

void bt_figure_write_text(FILE *file, const char *style, double x, double y, const char *text)
{
    fprintf(file, "<text class=\"%s\" x=\"%.1f\" y=\"%.1f\">", style, x, y);
    bt_escape_markup(file, text);
    fputs("</text>", file);
}

typedef struct board_place {
    double left, top, width, height;
} board_place;

static void write_labels(FILE *file, const bt_drawing *drawing, board_place at, double margin)
{
    double rows = (double)bt_drawing_rows(drawing), columns = (double)bt_drawing_columns(drawing);
    for (size_t row = 1; margin > 0 && row <= bt_drawing_rows(drawing); row++)
        bt_figure_write_text(file, "choice", at.left - margin / 2,
                             at.top + ((double)row - 0.5) * at.height / rows + 4,
                             bt_drawing_cell(drawing, row, 0).text);
    for (size_t column = 1; at.top > MARGIN && column <= bt_drawing_columns(drawing); column++)
        bt_figure_write_text(file, "choice", at.left + ((double)column - 0.5) * at.width / columns,
                             at.top - 6, bt_drawing_cell(drawing, 0, column).text);
}

/* Cells are as large as their labels need. */
void bt_figure_write_drawing(FILE *file, const bt_drawing *drawing, const char *caption)
{
    bt_board_size size = bt_board_svg_size(drawing);
    size_t heading = bt_cell_style_column_label_width(drawing);
    size_t side = bt_cell_style_row_label_width(drawing), longest = bt_max(size.width, size.height);
    double scale = bt_drawing_is_lines(drawing) ? 1.7 : longest <= 120 ? 3.6 : 2;
    if (heading && size.width)
        scale = bt_cost_max(scale, (double)((heading * LETTER + 4) * bt_drawing_columns(drawing)) /
                                       (double)size.width);
    double margin = side ? (double)(side * LETTER + 10) : 0;
    board_place at = {.top = MARGIN + (heading ? LINE : 0),
                      .width = (double)size.width * scale,
                      .height = (double)size.height * scale};
    double width =
        bt_cost_max(at.width + 2 * margin, (double)(bt_text_width(caption) * LETTER)) + 2 * MARGIN;
    at.left = (width - at.width) / 2;
    bt_figure_begin(file, width, at.top + at.height + (*caption ? LINE + 4 : 0) + MARGIN, caption);
    fprintf(file, "<g transform=\"translate(%.1f %.1f) scale(%g)\">", at.left, at.top, scale);
    bt_board_svg_write(file, drawing, drawing);
    fprintf(file,
            "</g><rect class=\"frame\" x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\"/>",
            at.left, at.top, at.width, at.height);
    write_labels(file, drawing, at, margin);
    bt_figure_write_text(file, "summary", width / 2, at.top + at.height + LINE, caption);
    bt_figure_end(file);
}

bt_status bt_figure_write_lines(FILE *file, const char *lines, const char *caption, bt_error *error)
{
    bt_drawing *drawing = bt_drawing_new();
    if (!drawing)
        return bt_fail_memory(error);
    bt_drawing_lines(drawing, lines);
    bt_status status = bt_drawing_status(drawing, error);
    if (status == BT_OK)
        bt_figure_write_drawing(file, drawing, caption);
    bt_drawing_free(drawing);
    return status;
}
