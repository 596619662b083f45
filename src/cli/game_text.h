/* Positions, moves and outcomes as text, for any game. */
#ifndef BT_CLI_GAME_TEXT_H
#define BT_CLI_GAME_TEXT_H

#include "cli/request.h"

#include <backtrack/solver.h>

typedef struct phrase {
    char text[BT_GAME_TEXT_SIZE];
} phrase;

/* "-" is the start. The message of a failure quotes the text. */
bt_status position_parse(const bt_game *game, const char *text, bt_word *position, bt_error *error);
/* The one that --position names, or the start. The caller frees it, even on failure. */
bt_status position_asked(const bt_game *game, const request *asked, bt_word **position,
                         bt_error *error);

phrase position_text(const bt_game *game, const bt_word *position);
phrase position_drawing(const bt_game *game, const bt_word *position);
phrase move_name(const bt_game *game, const bt_word *position, bt_move move);

const char *value_name(bt_value value);
/* Such as "Horace wins in 21 plies" or "a draw". `mover` is 1 or 2. */
phrase outcome_in_words(const bt_game *game, int mover, bt_outcome outcome);

#endif
