/* Boards of up to 8 by 8 with pieces x and o, and their text.
 *
 * Bit 8r + c of a set of squares is row r from the bottom and column c from the left. A position is
 * x's squares and then o's. */
#ifndef BT_GAME_RULES_BOARD8X8_H
#define BT_GAME_RULES_BOARD8X8_H

#include "game/game.h"

enum { BT_SQUARES_MAX = 8 };

typedef struct bt_board_shape {
    int width, height;
} bt_board_shape;

uint64_t bt_board_shape_all(bt_board_shape grid);

/* The rows from the top and the player to move, 1 or 2: x.o/.x./.../o */
void bt_board_shape_format(bt_board_shape grid, const bt_word *pieces, int turn, char *text);
/* Also reads a board without its slashes, or with commas between the squares. `turn` gets 0 if the
 * text does not say. */
bt_status bt_board_shape_parse(bt_board_shape grid, const char *text, bt_word *pieces, int *turn,
                               bt_error *error);
/* The same for a board of any size. `squares` gets x, o or . for each, row by row from the top. */
bt_status bt_board_shape_parse_squares(bt_board_shape grid, const char *text, char *squares,
                                       int *turn, bt_error *error);
/* `shapes` has x's and then o's. */
void bt_board_shape_draw(bt_board_shape grid, const bt_word *pieces, const bt_piece *shapes,
                         bt_drawing *drawing);

/* Writes a name such as a1, and returns its end. */
char *bt_board_shape_name(int square, char *text);
/* The square that the first two characters name, or -1. */
int bt_board_shape_square(bt_board_shape grid, const char *name);

#endif
