/* Reads, writes and draws the boards of games with pieces x and o. Text has the top row first,
 * while bits count from the bottom row. */
#include "game/rules/board8x8.h"

#include "base/bits.h"
#include "base/text.h"

#include <assert.h>
#include <ctype.h>
#include <string.h>

uint64_t bt_board_shape_all(bt_board_shape grid)
{
    assert(grid.width <= BT_SQUARES_MAX && grid.height >= 1 && grid.height <= BT_SQUARES_MAX);
    return bt_bits_below(grid.width) * (UINT64_C(0x0101010101010101) >> 8 * (8 - grid.height));
}

static char piece_at(const bt_word *pieces, int square)
{
    return (char)(pieces[0] >> square & 1 ? 'x' : pieces[1] >> square & 1 ? 'o' : '.');
}

void bt_board_shape_format(bt_board_shape grid, const bt_word *pieces, int turn, char *text)
{
    for (int row = grid.height - 1; row >= 0; row--) {
        for (int column = 0; column < grid.width; column++)
            *text++ = piece_at(pieces, 8 * row + column);
        *text++ = '/';
    }
    *text++ = turn == 1 ? 'x' : 'o';
    *text = '\0';
}

static bt_status fail_form(bt_board_shape grid, const char *at, bt_error *error)
{
    char example[256] = "", *end = example;
    assert((size_t)((grid.width + 1) * grid.height) + 2 <= sizeof example);
    for (int row = 0; row < grid.height; row++) {
        end = (char *)memset(end, '.', (size_t)grid.width) + grid.width;
        *end++ = '/';
    }
    *end = 'x';
    return bt_fail(
        error, BT_BAD_INPUT,
        "%s%s%s; write %d rows of %d from the top with x, o and . and then the player to "
        "move, in the form %s",
        *at ? "'" : "it ends too soon", bt_text_excerpt(at, *at != 0).text,
        *at ? "' is out of place" : "", grid.height, grid.width, example);
}

bt_status bt_board_shape_parse_squares(bt_board_shape grid, const char *text, char *squares,
                                       int *turn, bt_error *error)
{
    const char *slash = strchr(text, '/');
    bool slashes = slash && strlen(slash) > 2; /* and not only one before the turn */
    for (int at = 0; at < grid.width * grid.height; at++) {
        if (at && at % grid.width == 0 && slashes && *text++ != '/')
            return fail_form(grid, text - 1, error);
        text += at && *text == ',';
        int piece = tolower((unsigned char)*text);
        if (!piece || !strchr("xo._-b", piece))
            return fail_form(grid, text, error);
        squares[at] = (char)(strchr("xo", piece) ? piece : '.');
        text++;
    }
    *turn = 0;
    if (!*text)
        return BT_OK;
    if (*text != '/' && *text != ',')
        return fail_form(grid, text, error);
    int mover = tolower((unsigned char)*++text);
    *turn = mover == 'x' ? 1 : 2;
    if (mover != 'x' && mover != 'o')
        return fail_form(grid, text, error);
    return text[1] ? fail_form(grid, text + 1, error) : BT_OK;
}

bt_status bt_board_shape_parse(bt_board_shape grid, const char *text, bt_word *pieces, int *turn,
                               bt_error *error)
{
    assert(grid.width <= BT_SQUARES_MAX && grid.height <= BT_SQUARES_MAX);
    char squares[BT_SQUARES_MAX * BT_SQUARES_MAX] = "";
    pieces[0] = pieces[1] = 0;
    BT_TRY(bt_board_shape_parse_squares(grid, text, squares, turn, error));
    for (int at = 0; at < grid.width * grid.height; at++)
        if (squares[at] != '.')
            pieces[squares[at] == 'o'] |=
                UINT64_C(1) << (8 * (grid.height - 1 - at / grid.width) + at % grid.width);
    return BT_OK;
}

void bt_board_shape_draw(bt_board_shape grid, const bt_word *pieces, const bt_piece *shapes,
                         bt_drawing *drawing)
{
    bt_drawing_grid(drawing, (size_t)grid.height, (size_t)grid.width);
    bt_drawing_number_rows(drawing, grid.height, -1);
    for (int column = 0; column < grid.width; column++)
        bt_drawing_put(drawing, 0, (size_t)column + 1,
                       (bt_cell){.text = (char[]){(char)('a' + column), '\0'}});
    for (int player = 0; player < 2; player++)
        for (uint64_t rest = pieces[player]; rest; rest &= rest - 1) {
            size_t square = (size_t)bt_bits_first(rest);
            bt_drawing_put(drawing, (size_t)grid.height - square / 8, square % 8 + 1,
                           (bt_cell){.text = player ? "o" : "x",
                                     .piece = shapes[player],
                                     .player = player + 1});
        }
}

char *bt_board_shape_name(int square, char *text)
{
    text[0] = (char)('a' + square % 8);
    text[1] = (char)('1' + square / 8);
    text[2] = '\0';
    return text + 2;
}

int bt_board_shape_square(bt_board_shape grid, const char *name)
{
    if (name[0] < 'a' || name[0] >= 'a' + grid.width || name[1] < '1' ||
        name[1] >= '1' + grid.height)
        return -1;
    return 8 * (name[1] - '1') + name[0] - 'a';
}
