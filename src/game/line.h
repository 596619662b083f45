/*
 * A line of play, made by asking for a best move at each position. All zeros
 * is the empty line.
 */
#ifndef BT_GAME_LINE_H
#define BT_GAME_LINE_H

#include <backtrack/solver.h>

typedef struct bt_game_line {
    bt_move *moves;
    size_t length, capacity;
} bt_game_line;

void bt_game_line_close(bt_game_line *line);

/* Plays until the game is over or a position is repeated. BT_END if that position is no draw, since
 * the moves then make no progress. */
typedef bt_status bt_game_line_oracle(void *context, const bt_word *position, bt_answer *answer,
                                      bt_error *error);
bt_status bt_game_line_play(bt_game_line *line, const bt_game *game, const bt_word *position,
                            bt_game_line_oracle *ask, void *context, bt_error *error);

#endif
