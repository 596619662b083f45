/* Draws a solution of queens in the richest style that the output can show. */
#include "cli/subjects/queens_grid.h"

#include <langinfo.h>
#include <stdlib.h>
#include <string.h>

typedef struct board_style {
    const char *queen, *free, *blocked;
    const char *light, *dark; /* before a square; the first of a row is bare unless `coloured` */
    const char *row_end;
    bool coloured;
} board_style;

static const board_style PLAIN = {.queen = "Q",
                                  .free = ".",
                                  .blocked = "#",
                                  .light = " ",
                                  .dark = " ",
                                  .row_end = "\n",
                                  .coloured = false};
static const board_style SYMBOLS = {.queen = "\u265b",
                                    .free = ".",
                                    .blocked = "#",
                                    .light = " ",
                                    .dark = " ",
                                    .row_end = "\n",
                                    .coloured = false};
static const board_style CHESSBOARD = {.queen = "\u265b ",
                                       .free = "  ",
                                       .blocked = "##",
                                       .light = "\033[38;5;16;48;5;223m",
                                       .dark = "\033[38;5;16;48;5;173m",
                                       .row_end = "\033[m\n",
                                       .coloured = true};

static const board_style *choose_style(const output *out)
{
    if (!out->terminal || strcmp(nl_langinfo(CODESET), "UTF-8") != 0)
        return &PLAIN;
    const char *no_colour = getenv("NO_COLOR"), *kind = getenv("TERM");
    return (no_colour && *no_colour) || !kind || strcmp(kind, "dumb") == 0 ? &SYMBOLS : &CHESSBOARD;
}

static bool draw_row(output *out, const board_style *style, const bt_queens *board, int row,
                     bt_choice queen)
{
    for (int column = 1; column <= bt_queens_size(board); column++) {
        const char *ground = (row + column) % 2 ? style->dark : style->light;
        const char *piece = column == queen                         ? style->queen
                            : bt_queens_blocked(board, row, column) ? style->blocked
                                                                    : style->free;
        output_print(out, "%s%s", column > 1 || style->coloured ? ground : "", piece);
    }
    return output_print(out, "%s", style->row_end);
}

bool queens_draw(output *out, const bt_queens *board, const bt_choice *columns)
{
    const board_style *style = choose_style(out);
    for (int row = 1; row <= bt_queens_size(board); row++)
        if (!draw_row(out, style, board, row, columns[row - 1]))
            return false;
    return true;
}
