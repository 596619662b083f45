/* A picture of one state: a grid of marked cells, or lines of text. A subject fills it in, and a
 * front end shows it without knowing any rules. One thread at a time may use a drawing. */
#ifndef BACKTRACK_DRAWING_H
#define BACKTRACK_DRAWING_H

#include <backtrack/status.h>

#include <stdbool.h>
#include <stddef.h>

BT_BEGIN_API

enum {
    BT_DRAWING_MAX = 128, /* rows, and columns */
    BT_TINTS = 12,
    BT_TEXT_SIZE = 2048, /* the room, with its terminator, wherever a subject writes a text */
};

typedef enum bt_piece {
    BT_NO_PIECE,
    BT_PIECE_QUEEN,
    BT_PIECE_CROSS,
    BT_PIECE_RING,
    BT_PIECE_DISC,
    BT_PIECE_RIGHT, /* three arrows */
    BT_PIECE_DOWN,
    BT_PIECE_UP,
} bt_piece;

/* A cell may have any of these. */
enum {
    BT_MARK_DARK = 1, /* as on a chessboard */
    BT_MARK_BLOCKED = 2,
    BT_MARK_OUTSIDE = 4, /* beside the board, though a piece may stand there */
    BT_MARK_ATTACKED = 8,
    BT_MARK_REJECTED = 16, /* the try that failed */
    BT_MARK_CONFLICT = 32, /* what made it fail, and the line between the two */
};

/* All zeros is an empty cell. New pieces and marks may come, so ignore those that you do not know.
 */
typedef struct bt_cell {
    const char *text; /* UTF-8, or NULL. With a piece, it stands in where shapes cannot be shown. */
    bt_piece piece;
    int player; /* 1 or 2 gives the piece or text that player's colour */
    int tint;   /* 1 to BT_TINTS colours the ground */
    unsigned marks;
} bt_cell;

typedef struct bt_drawing bt_drawing;

/* --- For subjects. A failure is kept for bt_drawing_status, so they need not check. --- */

/* Starts again, with empty cells. */
void bt_drawing_grid(bt_drawing *drawing, size_t rows, size_t columns);
/* Rows and columns count from 1, from the top left. Row 0 and column 0 hold their labels. The text
 * is copied. */
void bt_drawing_put(bt_drawing *drawing, size_t row, size_t column, bt_cell cell);
/* Labels the rows, or the columns, with `first`, `first + step` and so on. */
void bt_drawing_number_rows(bt_drawing *drawing, int first, int step);
void bt_drawing_number_columns(bt_drawing *drawing, int first, int step);

/* Starts again, with lines of text. Each becomes the one cell of a row. */
void bt_drawing_lines(bt_drawing *drawing, const char *text);

/* --- For front ends --- */

/* NULL without memory. */
bt_drawing *bt_drawing_new(void);
void bt_drawing_free(bt_drawing *drawing);

/* The first failure since the drawing was last started. After one, it has no cells. */
bt_status bt_drawing_status(const bt_drawing *drawing, bt_error *error);

size_t bt_drawing_rows(const bt_drawing *drawing);
size_t bt_drawing_columns(const bt_drawing *drawing);
bool bt_drawing_is_lines(const bt_drawing *drawing);
/* Its text is never NULL, and is valid until the drawing changes. */
bt_cell bt_drawing_cell(const bt_drawing *drawing, size_t row, size_t column);

BT_END_API

#endif
